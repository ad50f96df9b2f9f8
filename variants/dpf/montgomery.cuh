// Montgomery's product and square, a row of the product and a row of the reduction at a time.
#pragma once

#include "share.cuh"

namespace limbench::dpf {

// A lane's limbs, as the operand that all rows of a product share.
template <int K, class Split>
struct Factors {
  typename Split::Factor factor[K];

  template <int LaneCount>
  LIMBENCH_DEVICE static Factors of(const Share<K, LaneCount>& x) {
    Factors factors;
#pragma unroll
    for (int j = 0; j < K; ++j) factors.factor[j] = Split::factor(x[j]);
    return factors;
  }
};

// The K + 1 columns that a lane's row touches. They slide up by a limb after each reduction.
//
// A column stays for K + 1 rows. In each it gains two halves from the product, below 2^53, and two
// from the reduction, below 2^52. With one incoming limb and a carry, that is below 2^63.
template <class Number, class Split>
class Window {
  static constexpr int K = Number::kLimbs;
  static_assert(6 * (K + 1) + 2 < 1 << (63 - kLimbBits));

  // The low half of q p[0] only rounds the lowest column up to a multiple of 2^52. A single lane
  // gets the same carry by starting that column at 2^52 - 1, and never computes the half.
  static constexpr u64 kRounding = Number::kLanes == 1 ? kLimbMask : 0;

 public:
  LIMBENCH_DEVICE Window() {
#pragma unroll
    for (int j = 0; j < K; ++j) column_[j] = kRounding;
  }

  LIMBENCH_DEVICE void add(int j, const Halves& product) {
    column_[j] += product.low;
    column_[j + 1] += product.high;
  }

  LIMBENCH_DEVICE void add_row(u64 multiplier, const Factors<K, Split>& x) {
#pragma unroll
    for (int j = 0; j < K; ++j) add(j, Split::product(multiplier, x.factor[j]));
  }

  // Adds the multiple q p that clears the group's lowest limb, and divides by 2^52.
  LIMBENCH_DEVICE void reduce(const Factors<K, Split>& p, u64 minus_inverse) {
    const u64 lowest = column_[0];
    add_row(Number::from(0, quotient(lowest, minus_inverse)), p);
    LIMBENCH_ASSERT(Number::Group::index() > 0 || (column_[0] & kLimbMask) == kRounding);

    if constexpr (Number::kLanes == 1) {
      column_[1] += lowest >> kLimbBits;
    } else {
      // Each lane keeps its carry and hands its limb down. The top one gets lane 0's zero.
      column_[1] += column_[0] >> kLimbBits;
      column_[K] += Number::from(Number::Group::index() + 1, column_[0] & kLimbMask);
    }
#pragma unroll
    for (int j = 0; j < K; ++j) column_[j] = column_[j + 1];
    column_[K] = 0;
  }

  LIMBENCH_DEVICE Number value() const {
    Number x = Number::of([&](int j) { return column_[j]; });
    [[maybe_unused]] const u32 overflow = x.carry();
    LIMBENCH_ASSERT(overflow == 0);
    return x;
  }

 private:
  // (column - kRounding) n mod 2^52. Word by word, the rounding is the addend of a multiply-add.
  LIMBENCH_DEVICE static u64 quotient(u64 column, u64 n) {
    const u32 column_low = column, column_high = column >> 32, n_low = n, n_high = n >> 32;
    const u64 wide = u64{column_low} * n_low + (kRounding != 0 ? n : 0);
    const u32 high = static_cast<u32>(wide >> 32) + column_low * n_high + column_high * n_low;
    return ptx::bits_of(ptx::double_of_words(high & kLimbMask >> 32, wide));
  }

  u64 column_[K + 1]{};
};

// Products modulo an odd p. Each is (a b + q p) / R for some q < R, so it is below a b / R + p.
// The operands have carried limbs, and that bound must not exceed R.
template <class Number, class Split>
struct Montgomery {
  static constexpr int K = Number::kLimbs;
  using Row = Factors<K, Split>;
  using Sum = Window<Number, Split>;

  Row p;
  u64 minus_inverse;  // -1 / p mod 2^52

  LIMBENCH_DEVICE Number mul(const Number& a, const Number& b) const {
    const Row row = Row::of(a);
    return by_rows(b, [&](Sum& sum, int, u64 multiplier) { sum.add_row(multiplier, row); });
  }

  // Two limbs meet twice in a square, once in the row of each. If their places within their lanes
  // differ, the row of the lower place takes the product doubled and the other skips it. Every
  // lane then skips the same products, and a column is still complete when its turn comes.
  LIMBENCH_DEVICE Number sqr(const Number& a) const {
    const Row row = Row::of(a);
    return by_rows(a, [&](Sum& sum, int place, u64 multiplier) {
#pragma unroll
      for (int j = 0; j < K; ++j) {
        if (j == place) sum.add(j, Split::product(multiplier, row.factor[j]));
        if (j > place) sum.add(j, Split::twice_product(multiplier, row.factor[j]));
      }
    });
  }

 private:
  // The loop over lanes stays rolled, so the code grows with K alone.
  template <class AddRow>
  LIMBENCH_DEVICE Number by_rows(const Number& b, const AddRow& add_row) const {
    Sum sum;
#pragma unroll 1
    for (int lane = 0; lane < Number::kLanes; ++lane) {
#pragma unroll
      for (int place = 0; place < K; ++place) {
        add_row(sum, place, Number::from(lane, b[place]));
        sum.reduce(p, minus_inverse);
      }
    }
    return sum.value();
  }
};

}  // namespace limbench::dpf
