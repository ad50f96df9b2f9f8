// A signal in shared memory, which one warp raises once, and for which others of its block wait.
//
// Unlike a barrier, it never holds up the warp that leads. From sm_80 on it is an mbarrier, which
// needs no fence and which racecheck understands. Before that it is a flag.
#pragma once

#include "limbench/ptx/cooperate.cuh"

namespace limbench::ptx {

class Signal {
 public:
  // For one thread. A barrier must follow.
  LIMBENCH_DEVICE void reset() {
#if __CUDA_ARCH__ >= 800
    asm volatile("mbarrier.init.shared.b64 [%0], 32;" ::"r"(address()) : "memory");
#else
    state_ = 0;
#endif
  }

  // For a whole warp. Whoever has waited sees all that it wrote before.
  LIMBENCH_DEVICE void raise() {
#if __CUDA_ARCH__ >= 800
    asm volatile("{ .reg .b64 phase; mbarrier.arrive.shared.b64 phase, [%0]; }" ::"r"(address())
                 : "memory");
#elif defined(__CUDACC__)
    sync_warp();
    asm volatile("st.release.cta.shared.u64 [%0], 1;" ::"r"(address()) : "memory");
#else
    sync_warp();
    state_ = 1;
#endif
  }

  // For a whole warp. The vote keeps it together, and on the host back end lets the others run.
  LIMBENCH_DEVICE void wait() const {
    while (ballot(!is_raised()) != 0) continue;
  }

 private:
  LIMBENCH_DEVICE bool is_raised() const {
#if __CUDA_ARCH__ >= 900  // this one sleeps for a while
#define LIMBENCH_PTX "mbarrier.try_wait.parity.shared.b64 raised, [%1], 0;"
#elif __CUDA_ARCH__ >= 800
#define LIMBENCH_PTX "mbarrier.test_wait.parity.shared.b64 raised, [%1], 0;"
#else
#define LIMBENCH_PTX \
  ".reg .u64 flag; ld.acquire.cta.shared.u64 flag, [%1]; setp.ne.u64 raised, flag, 0;"
#endif
#ifdef __CUDACC__
    u32 r;
    asm volatile("{ .reg .pred raised;" LIMBENCH_PTX "selp.u32 %0, 1, 0, raised; }"
                 : "=r"(r)
                 : "r"(address())
                 : "memory");
    return r;
#else
    return state_;
#endif
#undef LIMBENCH_PTX
  }

#ifdef __CUDACC__
  LIMBENCH_DEVICE u32 address() const { return __cvta_generic_to_shared(&state_); }
#endif

  u64 state_;
};

}  // namespace limbench::ptx
