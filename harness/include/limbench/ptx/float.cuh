// Double-precision instructions that round toward zero, and the bits of a double.
#pragma once

#include "limbench/platform.cuh"

#ifndef __CUDACC__
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#endif

namespace limbench::ptx {

#ifdef __CUDACC__

LIMBENCH_DEVICE u64 bits_of(double x) { return __double_as_longlong(x); }
LIMBENCH_DEVICE double double_of(u64 bits) { return __longlong_as_double(bits); }
LIMBENCH_DEVICE double double_of_words(u32 high, u32 low) { return __hiloint2double(high, low); }
LIMBENCH_DEVICE double mul_rz(double a, double b) { return __dmul_rz(a, b); }
LIMBENCH_DEVICE double fma_rz(double a, double b, double c) { return __fma_rz(a, b, c); }

#else

inline u64 bits_of(double x) { return std::bit_cast<u64>(x); }
inline double double_of(u64 bits) { return std::bit_cast<double>(bits); }
inline double double_of_words(u32 high, u32 low) { return double_of(u64{high} << 32 | low); }

// The twins compute in integers. A CPU is slow to change its rounding mode, and often slow on
// subnormal numbers too.
namespace soft {

using u128 = unsigned __int128;

inline constexpr int kFractionBits = 52;
inline constexpr int kLeastExponent = -1074;
inline constexpr u64 kInfinity = u64{0x7ff} << kFractionBits;

// (-1)^sign * magnitude * 2^exponent.
struct Exact {
  u128 magnitude;
  int exponent;
  u64 sign;

  static Exact of(double x) {
    const u64 bits = bits_of(x), absolute = bits << 1 >> 1;
    const u64 binade = std::max<u64>(absolute >> kFractionBits, 1) - 1;
    return {absolute - (binade << kFractionBits), kLeastExponent + int(binade), bits >> 63};
  }

  static Exact product(double a, double b) {
    const Exact x = of(a), y = of(b);
    return {x.magnitude * y.magnitude, x.exponent + y.exponent, x.sign ^ y.sign};
  }

  int width() const {
    const u64 high = magnitude >> 64;
    return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<u64>(magnitude));
  }

  // The magnitude in units of 2^unit, rounded down. It must fit.
  u128 in_units(int unit) const {
    const int shift = std::clamp(exponent - unit, -127, 127);
    return shift >= 0 ? magnitude << shift : magnitude >> -shift;
  }

  double truncated() const {
    if (magnitude == 0) return double_of(sign << 63);
    const int unit = std::max(exponent + width() - kFractionBits - 1, kLeastExponent);
    // The leading one of a normal number adds itself to the exponent field.
    const u64 bits = (u64(unit - kLeastExponent) << kFractionBits) + u64(in_units(unit));
    return double_of(sign << 63 | std::min(bits, kInfinity - 1));
  }
};

// A value that truncates as x + y does, for magnitudes from 1 to 2^106. The term that reaches
// higher is laid out in 126 bits. The other loses bits only if it lies 20 places lower, and then
// none cancel, so all that matters of the lost ones is that they borrow from a difference.
inline Exact sum(Exact x, Exact y) {
  if (x.exponent + x.width() < y.exponent + y.width()) std::swap(x, y);
  const int unit = x.exponent + x.width() - 126;
  const u128 upper = x.in_units(unit), lower = y.in_units(unit);
  if (x.sign == y.sign) return {upper + lower, unit, x.sign};
  if (upper <= lower) return {lower - upper, unit, upper == lower ? 0 : y.sign};
  const bool lost = Exact{lower, unit, 0}.in_units(y.exponent) != y.magnitude;
  return {upper - lower - lost, unit, x.sign};
}

}  // namespace soft

inline double mul_rz(double a, double b) {
  if (!std::isfinite(a) || !std::isfinite(b)) return a * b;
  return soft::Exact::product(a, b).truncated();
}

inline double fma_rz(double a, double b, double c) {
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return std::fma(a, b, c);
  const soft::Exact product = soft::Exact::product(a, b), addend = soft::Exact::of(c);
  if (product.magnitude == 0) return product.truncated() + c;
  return (addend.magnitude == 0 ? product : soft::sum(product, addend)).truncated();
}

#endif

}  // namespace limbench::ptx
