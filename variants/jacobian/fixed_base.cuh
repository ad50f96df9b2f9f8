// Multiplying the generator: one addition for each window of its table, and no doubling.
#pragma once

#include "digits.cuh"
#include "lookup.cuh"
#include "table.cuh"

namespace limbench::jacobian {

// A sum that keeps Z^2 and Z^3 in place of Z, which spares each addition a square: 8M + 2S.
template <class Curve>
class RunningSum {
  using Affine = typename Curve::Point;

 public:
  // The first addition is of two affine points, for 4M + 2S.
  LIMBENCH_DEVICE RunningSum(const Formulas<Curve, true>& group, const Affine& first,
                             const Affine& second)
      : group_(group) {
    const auto run = group.field.sub(second.x, first.x);
    const auto next = group.add_on_one_z(first, run, group.field.sub(second.y, first.y));
    point_ = next.sum, zz_ = next.square, zzz_ = next.cube;
  }

  // It fails where Formulas::add does, and in the same way.
  LIMBENCH_DEVICE void add(const Affine& q) {
    const auto& field = group_.field;
    const auto next = group_.add_on_one_z(point_, field.sub(field.mul(q.x, zz_), point_.x),
                                          field.sub(field.mul(q.y, zzz_), point_.y));
    point_ = next.sum, zz_ = field.mul(zz_, next.square), zzz_ = field.mul(zzz_, next.cube);
  }

  // Z^2 serves as its Z. Where that is zero X is kept, since it tells equal points from opposite.
  LIMBENCH_DEVICE Jacobian<Curve> jacobian(const typename Curve::Coordinates& field) const {
    const auto x = field.select(field.is_zero(zz_), point_.x, field.mul(point_.x, zz_));
    return {x, field.mul(point_.y, zzz_), zz_};
  }

 private:
  const Formulas<Curve, true>& group_;
  Affine point_;
  typename Curve::Element zz_, zzz_;
};

template <class Curve, int Bits, bool Secret>
struct FixedBase {
  using Affine = typename Curve::Point;

  // The argument of digits.cuh needs a large n, and a RunningSum starts from two windows.
  static constexpr bool kBitwise = Bits == 1 || !Curve::kLargeOrder;
  static constexpr bool kShuffles = !kBitwise && Secret && kFillsTiles<Curve, Bits>;
  using Table = GeneratorTable<Curve, kBitwise ? 1 : Bits, !kBitwise && !Secret, kShuffles>;

  curves::Points<Curve> table;

  // For k in [0, n).
  LIMBENCH_DEVICE Jacobian<Curve> multiply(const Curve& curve,
                                           const typename Curve::Plain& k) const {
    const Formulas<Curve> group(curve);
    const auto inner = group.inlined();
    if constexpr (kBitwise) {
      Jacobian<Curve> sum = infinity(group, table[0]);
#pragma unroll 1
      for (int bit = 0; bit < Table::kWindows; ++bit) {
        add_if<Secret>(k[bit / 32] >> bit % 32 & 1, group, inner, sum, table[bit]);
      }
      return sum;
    } else {
      const auto digits = OddDigits<Curve::kWords>::modulo(curve.numbers.n, k);
      const auto multiple = [&](int window) {
        return entry(inner, window, digits.template at<Bits>(Bits * window));
      };
      const Digit top = digits.template top<Table::kTopBits>(Table::kTopBit);
      RunningSum<Curve> sum(inner, entry(inner, Table::kWindows - 1, top),
                            multiple(Table::kWindows - 2));
#pragma unroll 1
      for (int window = Table::kWindows - 3; window >= 0; --window) sum.add(multiple(window));
      return group.template mended<Secret>(sum.jacobian(group.field), false, multiple(0));
    }
  }

 private:
  LIMBENCH_DEVICE Affine entry(const Formulas<Curve, true>& group, int window, Digit digit) const {
    constexpr int kEntries = Table::kWindowEntries;
    const u64 first = window * Table::kWindowEntries;
    Affine found;
    if constexpr (kShuffles) {
      found = Tiles(table.data).template get<kEntries>(first, digit.index);
    } else if constexpr (Secret) {
      found = scan<kEntries>(group, digit.index, [&](u32 i) { return table[first + i]; });
    } else {
      found = table[first + digit.index];
    }
    return group.negate_if(digit.negative, found);
  }
};

}  // namespace limbench::jacobian
