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

// The low bits of x, as a signed number.
template <int Bits>
LIMBENCH_DEVICE i32 sign_extended(u32 x) {
#ifdef __CUDACC__
  i32 r;
  asm("szext.clamp.s32 %0, %1, %2;" : "=r"(r) : "r"(x), "n"(Bits));
  return r;
#else
  return static_cast<i32>(x << (32 - Bits)) >> (32 - Bits);
#endif
}

// For x other than zero.
LIMBENCH_DEVICE int trailing_zeros(u32 x) {
#ifdef __CUDACC__
  return __clz(__brev(x));
#else
  return __builtin_ctz(x);
#endif
}

}  // namespace limbench::ptx
