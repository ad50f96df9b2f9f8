// A value from each lane of a group, to be read one at a time.
#pragma once

#include <algorithm>

#include "limbench/ptx/cooperate.cuh"

namespace limbench::ptx {

// Each read is a shuffle, which all lanes of the warp must make. On the host back end the lanes
// meet only once, when they post.
template <int Width>
class Posted {
#ifdef __CUDACC__
 public:
  LIMBENCH_DEVICE explicit Posted(u32 value) : value_(value) {}
  LIMBENCH_DEVICE u32 by(int lane) const {
    return Width == 1 ? value_ : shuffle(value_, lane, Width);
  }

 private:
  u32 value_;
#else
 public:
  explicit Posted(u32 value) : values_{value} {
    if constexpr (Width > 1) {
      const int first = thread_in_block() % kWarpThreads / Width * Width;
      std::copy_n(&host::Block::current->exchange(value)[first], Width, values_);
    }
  }
  u32 by(int lane) const { return values_[lane]; }

 private:
  u32 values_[Width];
#endif
};

}  // namespace limbench::ptx
