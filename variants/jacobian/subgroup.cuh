// Whether a point lies among the generator's n multiples, on a curve with a cofactor.
//
// Those are the points that n sends to infinity. Where glv.cuh has its map w, they are also those
// that u0 + u1 w does, which is half as long. On a BLS12 curve that is Scott's (2021) test, of 128
// doublings and a few additions.
//
// For a member, only the last addition is exceptional, and it meets opposite points. Any exception
// leaves Z = 0 for good, so none needs mending: one that comes sooner shows a stranger.
#pragma once

#include "formulas.cuh"
#include "glv.cuh"
#include "limbench/curves/items.cuh"

namespace limbench::jacobian {

// sizes[0] +- sizes[1] w, which sends the members to infinity, and no other point.
template <int N>
struct Annihilator {
  Limbs<N> sizes[2], beta;
  bool subtracts;

  static Annihilator of(const Limbs<N>& n) { return {{n}}; }

  // Of u, w u and w^2 u, the one with the fewest additions.
  static Annihilator of(const Lattice<N>& lattice) {
    const auto from = [&](const auto& pair) {
      const auto size = [](const auto& x) {
        return (x.negative() ? -x : x).limbs.template slice<N>();
      };
      return Annihilator{
          {size(pair.a), size(pair.b)}, lattice.beta, pair.a.negative() != pair.b.negative()};
    };
    const auto u = lattice.u;
    return std::ranges::min({from(u), from(u.turned()), from(u.turned().turned())}, {},
                            &Annihilator::weight);
  }

  int weight() const {
    int ones = 0;
    for (int i = 0; i < N; ++i) ones += std::popcount(sizes[0][i]) + std::popcount(sizes[1][i]);
    return ones;
  }
};

// Marks the strangers among the items' points of one index, and puts the generator in their place.
// Its branches depend on the curve alone.
template <class Curve>
struct SubgroupKernel : KernelTraits<Curve::kLanes> {
  curves::Items<Curve> items;
  int index;
  Annihilator<Curve::kWords> annihilator;

  LIMBENCH_DEVICE void operator()() const {
    const curves::Row row = curves::own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const Formulas<Curve> group(items.curve);
    const auto point = items.points[index][row.source];
    const bool member = is_annihilated(group, point);
    items.points[index][row.target] =
        group.select(member, point, items.curve.generator(group.field));
    if (Lanes<Curve::kLanes>::index() == 0) {
      items.marks[row.target] = items.marks_of(row) | !member * curves::kInvalid;
    }
  }

 private:
  LIMBENCH_DEVICE bool is_annihilated(const Formulas<Curve>& group,
                                      const typename Curve::Point& point) const {
    const auto& field = group.field;
    const auto inner = group.inlined();
    const typename Curve::Point terms[2] = {
        point, group.negate_if(annihilator.subtracts,
                               {field.mul(point.x, field.load(annihilator.beta.limb)), point.y})};
    Jacobian<Curve> sum{};
    bool started = false, was_finite = true;
#pragma unroll 1
    for (int bit = Curve::kScalarBits - 1; bit >= 0; --bit) {
      if (started) sum = inner.twice(sum);
#pragma unroll 1
      for (int term = 0; term < 2; ++term) {
        if ((annihilator.sizes[term][bit / 32] >> bit % 32 & 1) == 0) continue;
        if (started) {
          was_finite = !field.is_zero(sum.z);
          sum = inner.add(sum, terms[term]);
        } else {
          sum = group.lift(terms[term]);
          started = true;
        }
      }
    }
    return was_finite & field.is_zero(sum.z) & !field.is_zero(sum.x);
  }
};

}  // namespace limbench::jacobian
