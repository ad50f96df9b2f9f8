// Two ways to split the product of 52-bit limbs into halves on the floating-point pipe.
//
// Both truncate the product to its high half, and get the low half from a fused multiply-add that
// subtracts the high one. That result fits a double, so it is exact. They differ in how they pin
// the binary point, so that the bits of each half can be summed as an integer.
//
// A Split has a Factor, made once from a limb that many others will multiply, and
//
//   product(x, factor)        the halves of x y
//   twice_product(x, factor)  two terms that sum to 2 x y likewise, each below 2^53
#pragma once

#include "limbench/ptx/float.cuh"

namespace limbench::dpf {

inline constexpr int kLimbBits = 52;
inline constexpr u64 kLimbMask = (u64{1} << kLimbBits) - 1;

// low + high * 2^52.
struct Halves {
  u64 low, high;
};

// The published split. Adding 2^104 leaves the high half in the fraction field, and adding 2^52
// the low half. The compiler gathers the exponent fields into one constant for each column.
struct OffsetSplit {
  struct Factor {
    double whole;
  };

  static constexpr Factor constant(u64 y) { return {static_cast<double>(y)}; }

  LIMBENCH_DEVICE static Factor factor(u64 y) {
    LIMBENCH_ASSERT(y <= kLimbMask);
    return {ptx::double_of(y | ptx::bits_of(0x1p52)) - 0x1p52};
  }

  LIMBENCH_DEVICE static Halves product(u64 x, const Factor& y) {
    const double whole = factor(x).whole;
    const double high = ptx::fma_rz(whole, y.whole, 0x1p104);
    const double low = ptx::fma_rz(whole, y.whole, (0x1p104 + 0x1p52) - high);
    return {ptx::bits_of(low) - ptx::bits_of(0x1p52), ptx::bits_of(high) - ptx::bits_of(0x1p104)};
  }

  LIMBENCH_DEVICE static Halves twice_product(u64 x, const Factor& y) {
    const Halves once = product(x, y);
    return {2 * once.low, 2 * once.high};
  }
};

// The bits of an integer n < 2^53 are the double n 2^-1074, and no double lies between two of
// those. So a limb is an operand as it stands, underflow does the truncating, and the halves are
// integers as they stand. GPUs take subnormal doubles at full speed.
struct SubnormalSplit {
  struct Factor {
    double whole;     // y
    double fraction;  // y / 2^52
  };

  static constexpr Factor constant(u64 y) { return {y * 1.0, y * 0x1p-52}; }

  LIMBENCH_DEVICE static Factor factor(u64 y) {
    LIMBENCH_ASSERT(y <= kLimbMask);
    const double fraction = ptx::mul_rz(ptx::double_of(y), 0x1p1022);
    return {fraction * 0x1p52, fraction};
  }

  // The limb x may have 53 bits, since the high half is then still below 2^53.
  LIMBENCH_DEVICE static Halves product(u64 x, const Factor& y) {
    LIMBENCH_ASSERT(x <= 2 * kLimbMask && y.fraction < 1);
    const double high = ptx::mul_rz(ptx::double_of(x), y.fraction);
    const double low = ptx::fma_rz(ptx::double_of(x), y.whole, ptx::mul_rz(high, -0x1p52));
    return {ptx::bits_of(low), ptx::bits_of(high)};
  }

  LIMBENCH_DEVICE static Halves twice_product(u64 x, const Factor& y) {
    return product(ptx::bits_of(ptx::mul_rz(ptx::double_of(x), 2)), y);
  }
};

}  // namespace limbench::dpf
