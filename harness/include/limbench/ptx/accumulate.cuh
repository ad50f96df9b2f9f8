// Wide multiply-adds that stay one IMAD.WIDE each.
//
// The assembler turns a chain of mad.wide into bare products and a tree of additions. That is twice
// the instructions, which a warp that is alone must wait for. It leaves a pair of halves as it is.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

#ifdef __CUDACC__

#define LIMBENCH_PTX(Word, type)                              \
  LIMBENCH_DEVICE void accumulate(i64& sum, Word a, Word b) { \
    asm volatile(                                             \
        "{ .reg .b32 low, high; mov.b64 {low, high}, %0;"     \
        "mad.lo.cc." type " low, %1, %2, low; madc.hi." type  \
        " high, %1, %2, high;"                                \
        "mov.b64 %0, {low, high}; }"                          \
        : "+l"(sum)                                           \
        : "r"(a), "r"(b));                                    \
  }
LIMBENCH_PTX(i32, "s32")
LIMBENCH_PTX(u32, "u32")
#undef LIMBENCH_PTX

#else

// The sum wraps, as on the GPU.
inline void accumulate(i64& sum, i32 a, i32 b) { sum = static_cast<u64>(sum) + i64{a} * b; }
inline void accumulate(i64& sum, u32 a, u32 b) { sum = static_cast<u64>(sum) + u64{a} * b; }

#endif

}  // namespace limbench::ptx
