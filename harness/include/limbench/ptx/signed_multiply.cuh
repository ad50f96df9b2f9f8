// The wide multiply-add of signed words.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// a * b + c, as one IMAD.WIDE. Written in C++, a factor that a loop keeps is widened outside it,
// and the product then takes three multiplications.
LIMBENCH_DEVICE i64 mad_wide_signed(i32 a, i32 b, i64 c) {
#ifdef __CUDACC__
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
  return c;
#else
  return i64{a} * b + c;
#endif
}

}  // namespace limbench::ptx
