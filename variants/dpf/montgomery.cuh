// Montgomery's product and square, a row of the product and a row of the reduction at a time.
#pragma once

#include "share.cuh"

namespace limbench::dpf {

// The K + 1 columns that a lane's row touches. They slide up by a limb after each reduction.
//
// A column stays for K rows, and gains less than 6 * 2^52 in each. So it stays below 2^63.
template <class Number>
class Window {
  static constexpr int K = Number::kLimbs;
  static_assert(6 * K + 2 < 1 << (63 - kLimbBits));

 public:
  LIMBENCH_DEVICE void add(int j, const Halves& product) {
    column_[j] += product.low;
    column_[j + 1] += product.high;
  }

  // Adds the multiple q p that clears the group's lowest limb, and divides by 2^52.
  template <class Modulus>
  LIMBENCH_DEVICE void reduce(const Modulus& p) {
    const u64 lowest = column_[0];
    const u64 q = Number::from(0, lowest * p.minus_inverse & kLimbMask);
    p.for_each_product(q, [&](int j, const Halves& product) { add(j, product); });
    LIMBENCH_ASSERT(Number::Group::index() > 0 || (column_[0] & kLimbMask) == 0);

    if constexpr (Number::kLanes == 1) {
      // The low half of q p[0] only rounds the column up, so it is never computed.
      column_[1] += (lowest + kLimbMask) >> kLimbBits;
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
  u64 column_[K + 1]{};
};

// An odd p, with arithmetic that returns (a b + q p) / R for some q < R: less than a b / R + p.
//
// A row of the reduction needs q or the limbs of p as Factors. With Tabulated, the latter are
// given. That pays where they are read from constant memory, and so take no registers.
template <class Number, class Split, bool Tabulated>
struct Montgomery {
  static constexpr int K = Number::kLimbs;
  using Factor = typename Split::Factor;

  Number p;
  u64 minus_inverse;  // -1 / p mod 2^52
  const Factor* factors = nullptr;

  LIMBENCH_DEVICE Number mul(const Number& a, const Number& b) const {
    return by_rows(b, [&](Window<Number>& sum, int, const Factor& y) {
#pragma unroll
      for (int j = 0; j < K; ++j) sum.add(j, Split::product(a[j], y));
    });
  }

  // Two limbs meet twice in a square, once in the row of each. If their places within their lanes
  // differ, the row of the lower place takes the product doubled and the other skips it. Every
  // lane then skips the same products, and a column is still complete when its turn comes.
  LIMBENCH_DEVICE Number sqr(const Number& a) const {
    return by_rows(a, [&](Window<Number>& sum, int place, const Factor& y) {
#pragma unroll
      for (int j = 0; j < K; ++j) {
        if (j == place) sum.add(j, Split::product(a[j], y));
        if (j > place) sum.add(j, Split::twice_product(a[j], y));
      }
    });
  }

  template <class Use>
  LIMBENCH_DEVICE void for_each_product(u64 q, const Use& use) const {
    const Factor y = Split::factor(q);
#pragma unroll
    for (int j = 0; j < K; ++j) {
      use(j, Tabulated ? Split::product(q, factors[j]) : Split::product(p[j], y));
    }
  }

 private:
  // The loop over lanes stays rolled, so the code grows with K alone.
  template <class AddRow>
  LIMBENCH_DEVICE Number by_rows(const Number& b, const AddRow& add_row) const {
    Window<Number> sum;
#pragma unroll 1
    for (int lane = 0; lane < Number::kLanes; ++lane) {
#pragma unroll
      for (int place = 0; place < K; ++place) {
        add_row(sum, place, Split::factor(Number::from(lane, b[place])));
        sum.reduce(*this);
      }
    }
    return sum.value();
  }
};

}  // namespace limbench::dpf
