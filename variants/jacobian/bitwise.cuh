// The papers' plain methods, which take a scalar bit by bit and are right for any curve.
//
// With public scalars a thread skips the additions that it does not need, but its warp pays for
// each that any of its threads needs. That is nearly all of them, so the NAF saves little.
#pragma once

#include "formulas.cuh"

namespace limbench::jacobian {

template <bool Secret, class Curve, class Inner>
LIMBENCH_DEVICE void add_if(bool wanted, const Formulas<Curve>& group, const Inner& inner,
                            Jacobian<Curve>& sum, const typename Curve::Point& q) {
  if (Secret || Lanes<Curve::kLanes>::anyone_needs(wanted)) {
    const bool was_infinite = group.field.is_zero(sum.z);
    sum = group.select(wanted, group.template mended<Secret>(inner.add(sum, q), was_infinite, q),
                       sum);
  }
}

template <class Curve>
LIMBENCH_DEVICE Jacobian<Curve> infinity(const Formulas<Curve>& group,
                                         const typename Curve::Point& any) {
  return {any.x, any.y, group.field.sub(any.x, any.x)};
}

// Mixed double-and-add from the left, with the digit plus - minus at each of so many bits.
template <bool Secret, class Curve, class Inner, int N>
LIMBENCH_DEVICE Jacobian<Curve> double_and_add(const Formulas<Curve>& group, const Inner& inner,
                                               const typename Curve::Point& point, int bits,
                                               const Limbs<N>& plus, const Limbs<N>& minus = {}) {
  Jacobian<Curve> sum = infinity(group, point);
#pragma unroll 1
  for (int bit = bits - 1; bit >= 0; --bit) {
    const bool adds = plus[bit / 32] >> bit % 32 & 1, subtracts = minus[bit / 32] >> bit % 32 & 1;
    sum = inner.twice(sum);
    add_if<Secret>(adds != subtracts, group, inner, sum, inner.negate_if(subtracts, point));
  }
  return sum;
}

// The non-adjacent form of k is the difference, bit by bit, of 3k / 2 and k / 2, both rounded down.
template <bool Secret, class Curve, int N>
LIMBENCH_DEVICE Jacobian<Curve> by_naf(const Formulas<Curve>& group,
                                       const typename Curve::Point& point, const Limbs<N>& k) {
  const Limbs<N + 1> whole = k.template slice<N + 1>();
  Limbs<N + 1> half{};
#pragma unroll
  for (int i = 0; i < N; ++i) half[i] = whole[i] >> 1 | whole[i + 1] << 31;
  return double_and_add<Secret>(group, group.inlined(), point, Curve::kScalarBits + 1,
                                add_cc(whole, half), half);
}

}  // namespace limbench::jacobian
