// Additions of 64-bit words in a fixed grouping. Written in C++ they are regrouped, and a sum that
// several others share is taken apart and repeated.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// The assembler fuses two of these in a row into an IADD3 and an IADD3.X.
#ifdef __CUDACC__

LIMBENCH_DEVICE u64 add_long(u64 a, u64 b) {
  asm("add.u64 %0, %0, %1;" : "+l"(a) : "l"(b));
  return a;
}

LIMBENCH_DEVICE u64 sub_long(u64 a, u64 b) {
  asm("sub.u64 %0, %0, %1;" : "+l"(a) : "l"(b));
  return a;
}

LIMBENCH_DEVICE u64 long_of_words(u32 high, u32 low) {
  u64 both;
  asm("mov.b64 %0, {%1, %2};" : "=l"(both) : "r"(low), "r"(high));
  return both;
}

#else

inline u64 add_long(u64 a, u64 b) { return a + b; }
inline u64 sub_long(u64 a, u64 b) { return a - b; }
inline u64 long_of_words(u32 high, u32 low) { return u64{high} << 32 | low; }

#endif

}  // namespace limbench::ptx
