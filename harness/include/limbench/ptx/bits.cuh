// Operations on bits that the compiler would otherwise spell in two instructions.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// The low word of x >> Shift. The assembler fuses it with an addition that follows.
template <int Shift>
LIMBENCH_DEVICE u32 word_from(u64 x) {
  static_assert(Shift > 0 && Shift < 32);
#ifdef __CUDACC__
  return __funnelshift_l(static_cast<u32>(x), static_cast<u32>(x >> 32), 32 - Shift);
#else
  return static_cast<u32>(x >> Shift);
#endif
}

// x & mask | others.
LIMBENCH_DEVICE u32 mask_and_set(u32 x, u32 mask, u32 others) {
#ifdef __CUDACC__
  u32 r;
  asm("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;" : "=r"(r) : "r"(x), "r"(mask), "r"(others));
  return r;
#else
  return (x & mask) | others;
#endif
}

}  // namespace limbench::ptx
