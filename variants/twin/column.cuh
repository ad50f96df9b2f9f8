// Exact sums of products of 37-bit limbs, from one DFMA and one IMAD for each product.
//
// A limb is held twice: as a double, and as its residue modulo 2^32. So is a column. Its double is
// a little too small, since each multiply-add truncates. But it lacks less than 2^32, so the
// residue, which is exact, tells how much.
#pragma once

#include "limbench/ptx/bits.cuh"
#include "limbench/ptx/float.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::twin {

inline constexpr int kLimbBits = 37;
inline constexpr double kBase = u64{1} << kLimbBits;

// Added to an integer below 2^51 in size, this leaves it in the low bits, in two's complement.
inline constexpr double kIntegerOffset = 0x1.8p52;

struct Limb {
  double whole;
  u32 residue;

  LIMBENCH_ANYWHERE static constexpr Limb of(i64 x) {
    return {static_cast<double>(x), static_cast<u32>(x)};
  }
};

class Column {
  static constexpr int kUnitBits = 28;
  static constexpr double kUnit = 1 << kUnitBits;

 public:
  // Each term, a product or the carry, loses less than a unit.
  static constexpr int kMaxTerms = 1 << (32 - kUnitBits);
  static constexpr double kMaxSum = 0x1p51 * kUnit - kBase;
  static constexpr double kMaxRemainder = kBase / 2 + 0x1p32;

  // The offset keeps the double in one binade, whose last place is the unit. Half the base makes
  // the carry round to nearest, and the rest makes `high_word` round up.
  LIMBENCH_DEVICE Column(bool takes_carry = true)
      : rough_(kOffset + kBase / 2 + (0x1p32 - kUnit) - (takes_carry ? kOffset / kBase : 0)) {}

  LIMBENCH_DEVICE void add(const Limb& a, const Limb& b) {
    rough_ = ptx::fma_rz(a.whole, b.whole, rough_);
    residue_ += a.residue * b.residue;
    LIMBENCH_ASSERT(0x1p52 * kUnit <= rough_ && rough_ < 0x1p53 * kUnit);
  }

  // Truncating to the unit also drops the fraction that is no part of the carry.
  LIMBENCH_DEVICE void take_carry(const Column& below) {
    rough_ = ptx::fma_rz(below.rough_, 1 / kBase, rough_);
    residue_ += below.carry();
  }

  // The double alone decides the carry. This is its residue.
  LIMBENCH_DEVICE u32 carry() const {
    return ptx::word_from<kLimbBits - kUnitBits>(ptx::bits_of(rough_));
  }

  // The sum less its carry, within kMaxRemainder.
  LIMBENCH_DEVICE Limb remainder() const {
    const u32 high = high_word(units() % (1 << (kLimbBits - kUnitBits)));
    return less_half_base(integer_high_word() + high, residue_);
  }

  // The sum times an odd factor, modulo the base and within half of it. The half base in the sum
  // stays one in the product.
  LIMBENCH_DEVICE Limb times(u64 factor) const {
    const u32 factor_low = factor, factor_high = factor >> 32;
    u32 low, high;
    ptx::mul_wide(low, high, residue_, factor_low);
    high += residue_ * factor_high;
    high += high_word(units()) * factor_low;
    constexpr u32 kMask = (1 << (kLimbBits - 32)) - 1;
    return less_half_base(ptx::mask_and_set(high, kMask, integer_high_word()), low);
  }

 private:
  static constexpr double kOffset = kIntegerOffset * kUnit;

  LIMBENCH_DEVICE u32 units() const { return ptx::bits_of(rough_); }

  // The sum less its residue is a multiple of 2^32: the next one up from the double less it.
  LIMBENCH_DEVICE i32 high_word(u32 units) const {
    return static_cast<i32>(units - (residue_ >> kUnitBits)) >> (32 - kUnitBits);
  }

  LIMBENCH_DEVICE static u32 integer_high_word() { return ptx::bits_of(kIntegerOffset) >> 32; }

  LIMBENCH_DEVICE static Limb less_half_base(u32 high, u32 low) {
    return {ptx::double_of_words(high, low) - (kIntegerOffset + kBase / 2), low};
  }

  double rough_;
  u32 residue_ = 0;
};

}  // namespace limbench::twin
