// Additions that act only under a condition. They are issued either way, so there is no branch.
#pragma once

#include "limbench/ptx/carry.cuh"

namespace limbench::ptx {

// One link of a chain, all of whose links have the same condition.
LIMBENCH_DEVICE void add_link_if(bool condition, bool first, u32& sum, u32 addend) {
#ifdef __CUDACC__
#define LIMBENCH_PTX(instruction)                                                       \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p " instruction " %0, %0, %1; }" \
               : "+r"(sum)                                                              \
               : "r"(addend), "r"(u32{condition}))
  if (first) {
    LIMBENCH_PTX("add.cc.u32");
  } else {
    LIMBENCH_PTX("addc.cc.u32");
  }
#undef LIMBENCH_PTX
#else
  sum = add_link(first, sum, condition ? addend : 0);
#endif
}

}  // namespace limbench::ptx
