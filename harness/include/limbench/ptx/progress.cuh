// A count in shared memory, by which one warp tells others of its block how far it has come.
//
// Unlike a barrier, it never holds up the warp that leads. A whole warp makes each call.
#pragma once

#include "limbench/ptx/cooperate.cuh"

namespace limbench::ptx {

class Progress {
 public:
  // A barrier must follow.
  LIMBENCH_DEVICE void reset() { count_ = 0; }

  // Whoever sees the new count also sees all that this warp has written so far.
  LIMBENCH_DEVICE void advance_to(u32 count) {
    sync_warp();
#ifdef __CUDACC__
    asm volatile("st.release.cta.shared.u32 [%0], %1;" ::"r"(address()), "r"(count) : "memory");
#else
    count_ = count;
#endif
  }

  // The vote keeps the warp together. On the host back end it also lets the other warps run.
  LIMBENCH_DEVICE void wait_for(u32 count) const {
    while (ballot(read() < count) != 0) {
    }
  }

 private:
#ifdef __CUDACC__
  LIMBENCH_DEVICE u32 address() const { return __cvta_generic_to_shared(&count_); }

  LIMBENCH_DEVICE u32 read() const {
    u32 count;
    asm volatile("ld.acquire.cta.shared.u32 %0, [%1];" : "=r"(count) : "r"(address()) : "memory");
    return count;
  }
#else
  u32 read() const { return count_; }
#endif

  u32 count_;
};

}  // namespace limbench::ptx
