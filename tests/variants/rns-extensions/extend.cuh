// Takes:  a number's residues in the second base, and then modulo 2^32.
// Gives:  its residues in the first base by each extension: mrs, bajard, shenoy and kawamura. Then
//         the first base, the second, and Kawamura's bits and offset.
#pragma once

#include "limbench/runtime/export.hpp"
#include "limbench/runtime/launch.cuh"
#include "limbench/runtime/request.hpp"
#include "rns/field.cuh"

namespace limbench::rns {

inline constexpr int kCount = Config::kWords + 1;
using C = Channels<kCount, kWarpThreads, ceil_div(kCount + 1, kWarpThreads)>;

struct ExtendKernel : KernelTraits<C::kLanes> {
  Route<kCount> mixed_radix, crt;
  Batch batch;

  template <class Extension>
  LIMBENCH_DEVICE static C::Residues extend(const Route<kCount>& route, const u32* residues) {
    const C::Residues given = C::own(Row<kCount>::read(residues));
    C::Sums sums{};
    Extension(route).extend(C(route.source).mul(given, C::own(route.over_weight)), sums);
    return C(route.target).reduce(sums);
  }

  LIMBENCH_DEVICE void operator()() const {
    const Item<C::kLanes> item(batch);
    if (item.absent()) return;
    const auto write = [&](int column, const C::Residues& residues) {
      for (int slot = 0; slot < C::kSlots; ++slot) {
        if (C::channel_in(slot) < kCount) item.output(column)[C::channel_in(slot)] = residues[slot];
      }
    };
    write(0, extend<MrsExtension<C>>(mixed_radix, item.input(0)));
    write(1, extend<BajardExtension<C>>(crt, item.input(0)));
    write(2, extend<ShenoyExtension<C>>(crt, item.input(0)));
    write(3, extend<KawamuraExtension<C>>(crt, item.input(0)));
    write(4, C::own(crt.target));
    write(5, C::own(crt.source));
    if (C::Group::index() == 0) {
      Limbs<2>{static_cast<u32>(crt.kawamura.bits), crt.kawamura.offset}.write(item.output(6));
    }
    item.finish(LIMBENCH_ITEM_OK);
  }
};

class Extend : public Job {
 public:
  static constexpr const char* kName = "extend";
  static constexpr std::array kKernels = {kernel_info<ExtendKernel>("ExtendKernel", 0)};

  explicit Extend(const limbench_request& request) : Job(request) {
    const Demands demands{
        .channel_bits = 32, .bajard = true, .second = Exact::kawamura, .sums_before_folding = true};
    const auto bases = bases_for<kCount>(demands, modulus_of<Config>(request));
    const auto route = [&](Weighting weighting) {
      return Route<kCount>::between(bases.second, bases.first, weighting, bases.kawamura,
                                    [](int, u64) { return 1u; });
    };
    kernel_ = {{}, route(Weighting::mixed_radix), route(Weighting::crt), {}};
  }

 private:
  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    kernel_.batch = batch;
    limbench::launch(kernel_, batch.count, stream, shape);
  }

  ExtendKernel kernel_;
};

struct Traits {
  static constexpr u32 kDevice = kKernelDevice, kLimbBits = 32, kRadixBits = 0;
};

}  // namespace limbench::rns

const limbench_table* limbench_variant() {
  using namespace limbench;
  return Exported<Config, rns::Traits, rns::Extend>::table();
}
