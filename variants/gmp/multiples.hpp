// Multiples of a point by signed windows. Scalars are public: zero digits cost nothing.
#pragma once

#include <array>
#include <cstdlib>
#include <vector>

#include "points.hpp"

namespace limbench::gmp {

// A few bits of a number, from bit `first` on. Those past its end are zero.
template <int Size>
int bits_at(const Number<Size>& number, int first, int count) {
  const int index = first / GMP_NUMB_BITS, shift = first % GMP_NUMB_BITS;
  mp_limb_t bits = index < Size ? number.limb[index] >> shift : 0;
  if (shift > 0 && index + 1 < Size) bits |= number.limb[index + 1] << (GMP_NUMB_BITS - shift);
  return bits & ((1 << count) - 1);
}

// k times any point, by the non-adjacent form of width 5: an addition for every six bits.
template <int Words, class Group = Curve<Words>>
typename Group::Jacobian windowed_multiple(const Curve<Words>& curve,
                                           const typename Group::Scalar& k,
                                           const typename Group::Affine& point) {
  constexpr int kWidth = 5, kEntries = 1 << (kWidth - 2);
  std::array<typename Group::Jacobian, kEntries> sums = {curve.lift(point)};
  const auto step = curve.affine(curve.twice(sums[0]));
  for (int i = 1; i < kEntries; ++i) sums[i] = curve.add(sums[i - 1], step);
  std::array<typename Group::Affine, kEntries> odd_multiples;
  curve.normalise(sums, odd_multiples);

  std::array<signed char, 32 * Words + 1> digits{};
  for (int place = 0, carry = 0; place < std::ssize(digits);) {
    if (bits_at(k, place, 1) == carry) {
      ++place;
      continue;
    }
    const int window = bits_at(k, place, kWidth) + carry;
    carry = window >> (kWidth - 1);
    digits[place] = window - (carry << kWidth);
    place += kWidth;
  }

  typename Group::Jacobian total;
  for (int place = std::ssize(digits); place-- > 0;) {
    total = curve.twice(total);
    if (const int digit = digits[place]) {
      const auto& entry = odd_multiples[std::abs(digit) / 2];
      total = curve.add(total, digit > 0 ? entry : curve.negate(entry));
    }
  }
  return total;
}

// Whether a point of the curve is a multiple of the generator.
template <int Words>
bool is_member(const Curve<Words>& curve, const typename Curve<Words>::Affine& point) {
  return !curve.has_cofactor ||
         curve.field.is_zero(windowed_multiple(curve, curve.order.modulus(), point).z);
}

// Multiples of the generator without doublings: an addition for every eight bits. A wider window
// would not stay in a core's second-level cache.
template <int Words>
class BaseTable {
  using Affine = typename Curve<Words>::Affine;
  using Jacobian = typename Curve<Words>::Jacobian;
  static constexpr int kWidth = 8, kEntries = 1 << (kWidth - 1);
  static constexpr int kWindows = 32 * Words / kWidth + 1;  // the last takes only a carry

 public:
  static constexpr u64 kBytes = kWindows * kEntries * sizeof(Affine);

  explicit BaseTable(const Curve<Words>& curve) : curve_(curve), windows_(kWindows) {
    Affine unit = curve.generator;
    std::array<Jacobian, kEntries> sums;
    for (auto& window : windows_) {
      sums[0] = curve.lift(unit);
      for (int i = 1; i < kEntries; ++i) sums[i] = curve.add(sums[i - 1], unit);
      curve.normalise(sums, window);
      unit = curve.affine(curve.twice(sums.back()));
    }
  }

  // total + k G.
  Jacobian add_multiple(Jacobian total, const typename Curve<Words>::Scalar& k) const {
    for (int i = 0, carry = 0; i < kWindows; ++i) {
      const int bits = bits_at(k, i * kWidth, kWidth) + carry;
      carry = bits > kEntries;
      if (const int digit = bits - (carry << kWidth)) {
        const Affine& entry = windows_[i][std::abs(digit) - 1];
        total = curve_.add(total, digit > 0 ? entry : curve_.negate(entry));
      }
    }
    return total;
  }

 private:
  const Curve<Words>& curve_;
  // Entry j of window i is (j + 1) 2^(kWidth i) G.
  std::vector<std::array<Affine, kEntries>> windows_;
};

}  // namespace limbench::gmp
