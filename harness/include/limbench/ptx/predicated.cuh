// Additions that act only under a condition. They are issued either way, so there is no branch.
//
// Each is one link of a chain, all of whose links have the same condition.
#pragma once

#include "limbench/ptx/carry.cuh"

namespace limbench::ptx {

#ifdef __CUDACC__

#define LIMBENCH_PTX_IF(instruction, x, y)                                   \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p " instruction "; }" \
               : "+r"(x)                                                     \
               : "r"(y), "r"(u32{condition}))
#define LIMBENCH_PTX(operation, operands, x, y)           \
  if (first)                                              \
    LIMBENCH_PTX_IF(operation ".cc.u32 " operands, x, y); \
  else                                                    \
    LIMBENCH_PTX_IF(operation "c.cc.u32 " operands, x, y)

LIMBENCH_DEVICE void add_link_if(bool condition, bool first, u32& sum, u32 addend) {
  LIMBENCH_PTX("add", "%0, %0, %1", sum, addend);
}
LIMBENCH_DEVICE void negate_link_if(bool condition, bool first, u32& x) {
  LIMBENCH_PTX("sub", "%0, %1, %0", x, 0);
}

#undef LIMBENCH_PTX
#undef LIMBENCH_PTX_IF

#else

// Without a branch, so that a trace of the host shows only those that a GPU has too.
inline u32 only_if(bool condition, u32 x) { return x & (0 - u32{condition}); }

inline void add_link_if(bool condition, bool first, u32& sum, u32 addend) {
  sum = add_link(first, sum, only_if(condition, addend));
}
inline void negate_link_if(bool condition, bool first, u32& x) {
  x = sub_link(first, only_if(!condition, x), only_if(condition, x));
}

#endif

}  // namespace limbench::ptx
