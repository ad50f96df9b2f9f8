// Montgomery multiplication in single precision, with a thread for each small limb.
//
// Source:          GECCBAL 2008. The page with its limb format is lost, so this is a
//                  reconstruction, after the 28 signed 10-bit limbs recalled from its published
//                  version, Bernstein et al. 2009, "ECM on Graphics Cards".
// Representation:  n signed limbs of 10 bits in floats, one to a lane, times R = 2^(10n) >= 4p.
// Ranges:          takes and returns values of at most R / 4 in size, in limbs of at most 521.
// Cost:            three schoolbook products of n multiply-adds in each lane, and 4n + 9 shuffles,
//                  to multiply or to square.
// Deviations:      280 bits take 29 limbs, since 28 signed ones span only 2^279 either way. Limbs
//                  travel by shuffles, which the paper's GPUs lacked, and not by shared memory.
// Timing:          no branch or address depends on an operand. `bind` branches on the modulus.
#pragma once

#include "columns.cuh"
#include "limbench/field.cuh"
#include "limbench/modulus.cuh"

namespace limbench::fp32 {

template <class Config>
class Field {
 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLimbBits = fp32::kLimbBits;

 private:
  static constexpr int kLimbs = ceil_div(32 * kWords + 2, kLimbBits);
  using Number = Columns<kLimbs>;
  using Constant = Digits::Number<kLimbs>;
  using Rotations = typename Number::Rotations;

 public:
  static constexpr int kLanes = Number::kLanes;
  static constexpr int kRadixBits = kLimbBits * kLimbs;

  using Element = float;

  struct Constants {
    Limbs<kWords> words;
    Constant p, minus_inverse, r_squared;
    Constant filled;  // p times the power of two that brings it into [R / 8, R / 4)
  };

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<kWords>& p) {
    const Constant digits = Digits::digits_of<kLimbs>(p);
    return {p, digits, minus_inverse_of(digits),
            Digits::digits_of<kLimbs>(power_of_two(2 * kRadixBits, p)),
            Digits::widened<kLimbs>(p, kRadixBits - 2)};
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants)
      : words_(constants.words),
        p_(Rotations::of(constants.p)),
        minus_inverse_(Rotations::of(constants.minus_inverse)),
        r_squared_(own_limb(constants.r_squared)),
        filled_(own_limb(constants.filled)),
        reciprocal_(1.0f / static_cast<int>(constants.filled[kLimbs - 1])) {}

  // Every lane works out the constants for itself, in a time that depends on the modulus.
  LIMBENCH_DEVICE static Field bind(const u32* modulus) {
    return Field(prepare(Limbs<kWords>::read(modulus)));
  }

  // The operand is below R / 4, so its top limb has no carry to lose.
  LIMBENCH_DEVICE Element load(const u32* words) const {
    const float digit = Digits::bits_at<kWords>(words, kLimbBits * Number::Group::index());
    return mul(Number::carry(digit), r_squared_);
  }

  // The product with 1 is at most 1 / 4 + 0.51 p in size, which is below p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const float limb = mul(x, Number::Group::index() == 0 ? 1 : 0);
    const auto digit = [&](int i) { return static_cast<int>(Number::from(i, limb)); };
    const Limbs<kWords> canonical = Digits::canonical<kLimbs>(words_, digit);
    if (Number::Group::index() == 0) canonical.write(words);
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const { return shrink(a + b); }
  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const { return shrink(a - b); }

  // (a b + q p) / R. Its limbs keep q within 0.51 R, so this is within R / 16 + 0.51 p < R / 4.
  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    const auto product = carry_twice(Number::multiply_add(a, Rotations::of(b)));
    const float q = carry_twice(Number::multiply_add(product.low, minus_inverse_).low);
    const auto sum = carry_twice(Number::multiply_add(q, p_, product));
    // The low half is a multiple of R in limbs smaller than the base, so every one of them is zero.
    LIMBENCH_ASSERT(sum.low == 0);
    return checked(sum.high);
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const { return mul(a, a); }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return condition ? a : b;
  }

 private:
  // The y for which 1 + p y is a multiple of R. Each of its digits clears one column of that sum.
  LIMBENCH_ANYWHERE static constexpr Constant minus_inverse_of(const Constant& p) {
    const i64 factor = 0 - word_inverse<u32>(p[0]);
    Constant y{};
    i64 column = 1;
    for (int i = 0; i < kLimbs; ++i) {
      for (int j = 0; j < i; ++j) column += y[j] * p[i - j];
      y.digit[i] = Digits::residue(column * factor);
      column = (column + y[i] * p[0]) / kBase;
    }
    return y;
  }

  LIMBENCH_DEVICE static float own_limb(const Constant& x) {
    return Number::used() ? static_cast<int>(x[Number::Group::index()]) : 0;
  }

  template <class Value>
  LIMBENCH_DEVICE static Value carry_twice(const Value& x) {
    return Number::carry(Number::carry(x));
  }

  // Takes a sum of two elements. Its top limb, over that of the filled modulus, gives a quotient of
  // at most 4. What remains has a top limb of at most 128, and 3 more after the carries.
  LIMBENCH_DEVICE Element shrink(float sum) const {
    const float quotient = Number::nearest(Number::from(kLimbs - 1, sum) * reciprocal_);
    return checked(Number::carry(sum - quotient * filled_));
  }

  // A top limb below 256, over limbs of at most 521, keeps the value within R / 4.
  LIMBENCH_DEVICE static Element checked(Element x) {
    LIMBENCH_ASSERT(Number::within(x, !Number::used()                        ? 0
                                      : Number::Group::index() == kLimbs - 1 ? kBase / 4 - 1
                                                                             : Number::kMaxLimb));
    return x;
  }

  Limbs<kWords> words_;
  Rotations p_, minus_inverse_;
  float r_squared_, filled_, reciprocal_;
};

}  // namespace limbench::fp32
