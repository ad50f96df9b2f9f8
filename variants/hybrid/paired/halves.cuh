// The halves of a product of limbs, as integers, in three floating-point instructions.
//
// The first truncates the product to its high half. The last subtracts that from the product, which
// leaves a number that fits a double, and so is exact.
#pragma once

#include "limbench/ptx/float.cuh"

namespace limbench::hybrid::paired {

// The integer bits - bias, modulo 2^64. Biases are known to the compiler, so a sum pays for one.
struct Term {
  u64 bits = 0, bias = 0;

  LIMBENCH_DEVICE Term operator+(const Term& other) const {
    return {bits + other.bits, bias + other.bias};
  }
  LIMBENCH_DEVICE Term operator-(const Term& other) const {
    return {bits - other.bits, bias - other.bias};
  }
  LIMBENCH_DEVICE void operator+=(const Term& other) { *this = *this + other; }
  LIMBENCH_DEVICE u64 value() const { return bits - bias; }
};

// low + high 2^Bits, where the low half is not negative.
struct Halves {
  Term low, high;
};

LIMBENCH_ANYWHERE constexpr double two_to(int exponent) {
  double power = 1;
  for (; exponent > 0; --exponent) power *= 2;
  for (; exponent < 0; ++exponent) power /= 2;
  return power;
}

template <int Exponent>
inline constexpr double kTwoTo = two_to(Exponent);

// A limb's bits are the limb times 2^kSubnormal.
inline constexpr int kSubnormal = -1074;

// Underflow truncates x y / 2^Bits to a subnormal number. The arguments are x as a limb, the same
// times 2^Bits, and the plain number y / 2^Bits. Neither is negative, and the high half is below
// 2^53.
template <int Bits>
LIMBENCH_DEVICE Halves by_underflow(double x, double raised_x, double fraction) {
  const double high = ptx::mul_rz(x, fraction);
  const double low = ptx::fma_rz(raised_x, fraction, ptx::mul_rz(high, -kTwoTo<Bits>));
  LIMBENCH_ASSERT(ptx::bits_of(high) >> 53 == 0 && ptx::bits_of(low) >> Bits == 0);
  return {{ptx::bits_of(low)}, {ptx::bits_of(high)}};
}

// For factors of either sign, whose product is an integer times 2^Scale, below 2^(51 + Unit) in
// size. An offset keeps it in the binade whose last place is 2^Unit. The low half gets an offset
// too, unless it is subnormal.
template <int Unit, int Scale>
LIMBENCH_DEVICE Halves by_offset(double x, double y) {
  static_assert(Unit <= (Scale == kSubnormal ? 53 : 51));
  constexpr double kHigh = 1.5 * kTwoTo<52 + Unit + Scale>;
  constexpr double kLow = Scale == kSubnormal ? 0 : kTwoTo<52 + Scale>;
  const double high = ptx::fma_rz(x, y, kHigh);
  const double low = ptx::fma_rz(x, y, (kHigh + kLow) - high);
  LIMBENCH_ASSERT(ptx::bits_of(high) >> 52 == ptx::bits_of(kHigh) >> 52);
  return {{ptx::bits_of(low), ptx::bits_of(kLow)}, {ptx::bits_of(high), ptx::bits_of(kHigh)}};
}

}  // namespace limbench::hybrid::paired
