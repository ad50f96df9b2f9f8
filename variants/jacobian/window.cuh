// Multiplying a point that is not known beforehand, by signed windows over an affine table.
#pragma once

#include "digits.cuh"
#include "limbench/ptx/lockstep.cuh"
#include "lookup.cuh"

namespace limbench::jacobian {

// P, 3P, ..., (2^Bits - 1) P in the thread's local memory, for 9M + 3S each.
//
// They are built on ever larger Z and then all brought to the last. If a = 0 they are left so, as
// affine points of an isomorphic curve, on which the same formulas hold; `z` leads back from it.
// Otherwise one inversion makes them affine, for less than the additions then save.
template <class Curve, int Bits>
class OddMultiples {
  using Affine = typename Curve::Point;
  using Element = typename Curve::Element;

 public:
  static constexpr int kEntries = 1 << (Bits - 1);
  static constexpr bool kIsomorphic = Curve::kCoefficient == Coefficient::zero;

  LIMBENCH_DEVICE OddMultiples(const Formulas<Curve>& group, const Affine& point) {
    const auto& field = group.field;
    const Jacobian<Curve> doubled = group.twice(group.lift(point));
    Affine step{doubled.x, doubled.y},
        last = entries[0] = scale<Curve>(field, point, z = doubled.z);
    Element growth[kEntries];
#pragma unroll 1
    for (int i = 1; i < kEntries; ++i) {
      const Element run = growth[i] = field.sub(last.x, step.x);
      const auto next = group.add_on_one_z(step, run, field.sub(last.y, step.y));
      entries[i] = last = next.sum;
      step = next.first;
      z = field.mul(z, run);
    }
    Element factor = field.one();
    if constexpr (!kIsomorphic) factor = field.inverse(z);
#pragma unroll 1
    for (int i = kEntries - 1;; --i) {
      entries[i] = scale<Curve>(field, entries[i], factor);
      if (i == 0) break;
      factor = field.mul(factor, growth[i]);
    }
  }

  Affine entries[kEntries];
  Element z;
};

// k P for one scalar of ScalarBits bits. For two, k0 P + k1 Q, where Q is the image of P under the
// endomorphism (x, y) -> (beta x, y). On a GPU the whole block must make the call.
template <bool Secret, int Bits, int ScalarBits, class Curve, int Terms, int N>
LIMBENCH_DEVICE Jacobian<Curve> by_windows(const Formulas<Curve>& group,
                                           const typename Curve::Point& point,
                                           const OddDigits<N> (&scalars)[Terms],
                                           const u32* beta = nullptr) {
  using Table = OddMultiples<Curve, Bits>;
  using Affine = typename Curve::Point;
  const auto& field = group.field;
  const Table table(group, point);

  // Term 1 takes its x from here.
  struct alignas(Affine) {
    typename Curve::Element x;
  } images[Terms > 1 ? Table::kEntries : 1];
  if constexpr (Terms > 1) {
    const auto factor = field.load(beta);
#pragma unroll 1
    for (int i = 0; i < Table::kEntries; ++i) images[i].x = field.mul(table.entries[i].x, factor);
  }

  const auto inner = group.inlined();
  const auto multiple = [&](int term, Digit digit) {
    const auto entry = [&](u32 i) -> Affine {
      return {*(Terms > 1 && term == 1 ? &images[i].x : &table.entries[i].x), table.entries[i].y};
    };
    if constexpr (Secret) {
      return inner.negate_if(digit.negative, scan<Table::kEntries>(group, digit.index, entry));
    } else {
      return inner.negate_if(digit.negative, entry(digit.index));
    }
  };

  // One loop over all the additions, so that the kernel has one copy of each formula.
  constexpr int kTop = (ScalarBits - 1) / Bits * Bits;
  Jacobian<Curve> sum = group.lift(multiple(0, scalars[0].template top<Bits>(kTop)));
#pragma unroll 1
  for (int step = 1; step < Terms * (kTop / Bits + 1); ++step) {
    ptx::lockstep();
    const int term = step % Terms, bit = kTop - step / Terms * Bits;
#pragma unroll 1
    for (int i = term == 0 ? Bits : 0; i > 0; --i) sum = inner.twice(sum);
    const Digit digit = Terms > 1 && bit == kTop ? scalars[term].template top<Bits>(bit)
                                                 : scalars[term].template at<Bits>(bit);
    bool was_infinite = false;
    if (Terms > 1 && bit == 0) was_infinite = field.is_zero(sum.z);
    sum = inner.add(sum, multiple(term, digit));
    if (bit == 0) sum = group.template mended<Secret>(sum, was_infinite, multiple(term, digit));
  }
  if constexpr (Table::kIsomorphic) sum.z = field.mul(sum.z, table.z);
  return sum;
}

}  // namespace limbench::jacobian
