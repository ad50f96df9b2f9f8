// What a field may ask of the blocks that it runs in. It overrides these by the same names.
#pragma once

#include "limbench/ptx/cooperate.cuh"

namespace limbench {

template <int LaneCount>
struct KernelTraits {
  static constexpr int kMaxBlockThreads = 256;
  static constexpr int kBlockThreads = 128;
  static constexpr int kSharedBytesPerBlock = 0;
  static constexpr int kSharedBytesPerThread = 0;
};

}  // namespace limbench
