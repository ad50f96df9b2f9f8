// One value from each of several lanes.
#pragma once

#include <array>

#include "limbench/ptx/cooperate.cuh"

namespace limbench::ptx {

// Element i is the value of lane first + i Stride of the warp. That is Count shuffles, for which
// the host back end's lanes meet only once.
template <int Count, int Stride = 1, class Word>
LIMBENCH_DEVICE std::array<Word, Count> gather(Word value, int first) {
  static_assert(sizeof(Word) == sizeof(u32));
  LIMBENCH_ASSERT(first >= 0 && first + (Count - 1) * Stride < kWarpThreads);
  std::array<Word, Count> gathered;
#ifdef __CUDACC__
#pragma unroll
  for (int i = 0; i < Count; ++i) gathered[i] = shuffle(value, first + i * Stride, kWarpThreads);
#else
  const auto& posted = host::Block::current->exchange(value);
  for (int i = 0; i < Count; ++i) gathered[i] = posted[(first + i * Stride) % kWarpThreads];
#endif
  return gathered;
}

}  // namespace limbench::ptx
