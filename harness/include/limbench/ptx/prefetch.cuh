// A hint that memory will soon be read.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// Starts to bring the line that holds a global address into the L2 cache.
LIMBENCH_DEVICE void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDACC__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
#endif
}

}  // namespace limbench::ptx
