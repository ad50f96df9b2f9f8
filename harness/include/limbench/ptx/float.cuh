// Double-precision instructions with a stated rounding, and the bits of a double.
#pragma once

#include "limbench/platform.cuh"

#ifndef __CUDACC__
#include <bit>
#include <cfenv>
#include <cmath>
#endif

namespace limbench::ptx {

#ifdef __CUDACC__

LIMBENCH_DEVICE double fma_rz(double a, double b, double c) { return __fma_rz(a, b, c); }
LIMBENCH_DEVICE u64 bits_of(double x) { return __double_as_longlong(x); }
LIMBENCH_DEVICE double double_of(u64 bits) { return __longlong_as_double(bits); }

#else

inline double fma_rz(double a, double b, double c) {
  // The compiler does not know that arithmetic depends on the mode: volatile pins it in between.
  const int mode = std::fegetround();
  std::fesetround(FE_TOWARDZERO);
  volatile double pinned = a;
  pinned = std::fma(pinned, b, c);
  std::fesetround(mode);
  return pinned;
}
inline u64 bits_of(double x) { return std::bit_cast<u64>(x); }
inline double double_of(u64 bits) { return std::bit_cast<double>(bits); }

#endif

}  // namespace limbench::ptx
