// A barrier that is there for speed alone.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// A loop of tens of kilobytes outgrows the SM's instruction cache, and warps that drift apart then
// each fetch all of it. Warps that meet here once a trip share one fetch. Every thread of the block
// must call it. It protects no data, so the host back end needs no barrier, and no fibers.
#ifdef __CUDACC__
inline constexpr bool kLockstepWaits = true;
LIMBENCH_DEVICE void lockstep() { __syncthreads(); }
#else
inline constexpr bool kLockstepWaits = false;
inline void lockstep() {}
#endif

}  // namespace limbench::ptx
