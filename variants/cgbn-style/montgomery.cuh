// The Montgomery product and square of numbers spread over lanes.
//
// Each limb of the multiplier makes one row. It is broadcast, and every lane adds its own digit
// times that limb. The lowest lane then picks the multiple of p that clears the lowest limb, every
// lane adds its part of that, and each hands its lowest limb to the lane below.
#pragma once

#include "accumulators.cuh"
#include "spread.cuh"

namespace limbench::cgbn_style {

// R = 2^(32 L Digits), where Digits <= LaneCount. The lanes from there up hold zeros.
//
// Both functions take any numbers below R. They return (a b + q p) / R for some q < R, less p if
// it is that large. So the result is below p if a b < p R, and in any case below max(a, p).
template <int LaneCount, int L, int Digits>
struct Montgomery {
  using Number = Spread<LaneCount, L>;
  using Group = Lanes<LaneCount>;
  using Digit = Limbs<L>;

  Digit p;
  u32 minus_inverse;  // -1 / p mod 2^32

  LIMBENCH_DEVICE Digit mul(const Digit& a, const Digit& b) const {
    Accumulators<L> sum;
#pragma unroll kLanesPerTrip
    for (int lane = 0; lane < Digits; ++lane) {
#pragma unroll
      for (int i = 0; i < L; ++i) {
        sum.add_row(a, 0, Group::from(lane, b[i]), true);
        sum.shift_in(reduce_limb(sum));
      }
    }
    return finish(sum);
  }

  // Limb i of digit s meets limb j of digit t twice in a product: in lane t, and in lane s. Here it
  // is taken once and doubled, in the lane whose own limb has the higher index; where i = j both
  // lanes take it as it is. So all lanes skip the same triangle, and none waits for another.
  LIMBENCH_DEVICE Digit sqr(const Digit& a) const {
    Digit doubled{};
#pragma unroll
    for (int j = 1; j < L; ++j) doubled[j] = a[j] << 1 | a[j - 1] >> 31;
    const bool top_bit = a[L - 1] >> 31;

    Accumulators<L> sum;
#pragma unroll kLanesPerTrip
    for (int lane = 0; lane < Digits; ++lane) {
#pragma unroll
      for (int i = 0; i < L; ++i) {
        // Limb i, and twice the limbs above it. Doubling pushes the top bit out to limb L.
        Digit row = doubled;
        row[i] = a[i];
        if (i + 1 < L) row[i + 1] = a[i + 1] << 1;
        const u32 multiplier = Group::from(lane, a[i]);
        sum.add_row(row, i, multiplier, i == 0);
        sum.shift_in(u64{reduce_limb(sum)} + (i + 1 < L && top_bit ? multiplier : 0));
      }
    }
    return finish(sum);
  }

 private:
  // Short products are unrolled whole. Long ones would only crowd the instruction cache.
  static constexpr int kLanesPerTrip = Digits * L * (L + 4) <= 256 ? Digits : 1;

  // Clears the lowest limb of the whole sum. Returns the lowest limb of the lane above, and in the
  // highest lane the cleared one, which is the zero that belongs there.
  LIMBENCH_DEVICE u32 reduce_limb(Accumulators<L>& sum) const {
    const u32 quotient = Group::from(0, sum.lowest_cc() * minus_inverse);
    const u32 lowest = sum.add_row_with_carry(p, quotient);
    LIMBENCH_ASSERT(Group::index() != 0 || lowest == 0);
    return LaneCount == 1 ? 0 : Group::from(Group::index() + 1, lowest);
  }

  LIMBENCH_DEVICE Digit finish(const Accumulators<L>& sum) const {
    const Limbs<L + 1> total = sum.merge();
    return Number::subtract_once(Number::gather(total.template slice<L>(), total[L]), p);
  }
};

}  // namespace limbench::cgbn_style
