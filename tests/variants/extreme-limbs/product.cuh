// Byte i of an operand, from 0 to 254, sets limb i from -10 to 10 times its bound.
#pragma once

#include "right-to-left/signatures.cuh"

namespace limbench::extreme_limbs {

using namespace right_to_left;

template <class Config>
struct ProductKernel : KernelTraits<kWarpThreads> {
  static constexpr int kMaxBlockThreads = kWarpThreads, kSharedBytesPerBlock = 3 * sizeof(Number);
  Batch batch;

  LIMBENCH_DEVICE void operator()() const {
    const Item<kWarpThreads> item(batch);
    for (Slot operand : {0, 1}) {
      const u8* bytes = reinterpret_cast<const u8*>(item.input(operand));
      Number x;
      for (int i = 0; i < kLimbs; ++i) x.set(i, i64{10} * limb_bound(i) * (bytes[i] - 127) / 127);
      put(operand, x);
    }
    Multiplier().multiply({2, 0, 1});
    if (lane_in_warp() == 0) canonical(at(2), Config::modulus()).write(item.output(0));
    item.finish(LIMBENCH_ITEM_OK);
  }
};

template <class Config>
struct Mul : Job {
  static constexpr const char* kName = "mul";
  static constexpr std::array kKernels = {kernel_info<ProductKernel<Config>>("ProductKernel", 0)};
  using Job::Job;

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    limbench::launch(ProductKernel<Config>{{}, batch}, batch.count, stream, shape);
  }
};

}  // namespace limbench::extreme_limbs
