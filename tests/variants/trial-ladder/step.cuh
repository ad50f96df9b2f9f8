// One step of the x-only Montgomery ladder for a = -3, reduced only at its end.
//
// Source:  Antao, Bajard and Sousa 2012, Table 2.
// Takes:   X_P, Z_P, X_Q, Z_Q and x_G, where Q - P = G, and the parameters p and b.
// Gives:   the X and Z of 2P, and of P + Q.
#pragma once

#include "limbench/deferred.cuh"
#include "limbench/ops/field_chains.cuh"
#include "limbench/runtime/export.hpp"

namespace limbench::trial_ladder {

using F = Config::field;

struct StepKernel : KernelTraits<F::kLanes> {
  Binding<F, Config> binding;
  Limbs<F::kWords> curve_b;
  Batch batch;

  LIMBENCH_DEVICE void operator()() const {
    const Item<F::kLanes> item(batch);
    if (item.absent()) return;
    const F field = binding.field();
    const auto read = [&](const u32* words) { return Deferred<F>(field, field.load(words)); };
    const auto xp = read(item.input(0)), zp = read(item.input(1));
    const auto xq = read(item.input(2)), zq = read(item.input(3));
    const auto xg = read(item.input(4)), b = read(curve_b.limb);

    const auto sum = xp * zq + xq * zp, difference = xp * zq - xq * zp;
    const auto zz = zp * zq;
    const auto c = xp * xq + zz.times<3>();
    const auto xx = xp * xp, z2 = zp * zp;
    const auto a = xx + z2.times<3>();
    const auto bz3 = z2 * (b * zp);
    const auto g = xx * xp + bz3 - (xp * z2).times<3>();

    field.store(item.output(0), (a * a - (xp * bz3).times<8>()).reduce());
    field.store(item.output(1), (zp * g).times<4>().reduce());
    field.store(item.output(2), (c * c - (b * zz * sum).times<4>()).reduce());
    field.store(item.output(3), (xg * difference * difference).reduce());
    item.finish(LIMBENCH_ITEM_OK);
  }
};

class Step : public Job {
 public:
  static constexpr const char* kName = "ladder-step";
  static constexpr std::array kKernels = {kernel_info<StepKernel>("StepKernel", 0)};

  explicit Step(const limbench_request& request)
      : Job(request), binding_(request), curve_b_(parameter<F::kWords>(request, "b")) {
    require_columns(request, std::vector<u32>(5, F::kWords), std::vector<u32>(4, F::kWords));
  }

 private:
  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    limbench::launch(StepKernel{{}, binding_, curve_b_, batch}, batch.count, stream, shape);
  }

  Binding<F, Config> binding_;
  Limbs<F::kWords> curve_b_;
};

}  // namespace limbench::trial_ladder

const limbench_table* limbench_variant() {
  using namespace limbench;
  using namespace limbench::trial_ladder;
  return Exported<Config, FieldTraits<F>, Step, ops::Mul<F, Config>>::table();
}
