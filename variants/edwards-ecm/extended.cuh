// The fast schedule: a = -1, extended coordinates, and a wide signed window.
//
// Source:          Hisil, Wong, Carter and Dawson 2008, "Twisted Edwards curves revisited", for the
//                  unified addition and the doubling.
// Representation:  a point is kept as two fractions, as each formula leaves it. The next formula
//                  multiplies out only the coordinates that it reads.
// Cost:            in products M and squares S, 3M + 4S to double, 8M to add, and 9M for each entry
//                  of the table. Where a != -1, one more product to double and two more to add.
//
// The table stays projective. Making it affine would save a product in each addition and spend
// nearly as many, and would bring an inversion that can fail.
#pragma once

#include "curve.cuh"
#include "limbench/lanes.cuh"
#include "limbench/loose.cuh"
#include "limbench/ptx/lockstep.cuh"
#include "scalar.hpp"

namespace limbench::edwards_ecm {

template <class F, class Space>
class Extended {
  using Element = typename F::Element;

 public:
  static constexpr int kUnits = 1;
  static constexpr int kNarrowestWindow = 2, kWidestWindow = 9;
  static constexpr int kSlotsPerEntry = 4;

  LIMBENCH_DEVICE Extended(const F& field, const Space& space)
      : f_(field),
        space_(space),
        any_a_(Lanes<F::kLanes>::anyone_needs(space.flags() & kNotMinusOne)) {}

  // Stores 1, 3, 5, ... times the point.
  LIMBENCH_DEVICE void tabulate(u32 entries, const u32* /* modulus */) const {
    const Element twice_d = f_.add(space_.get(kD), space_.get(kD));
    const Fractions first = fractions_of(space_.point());
    const Addend twice = addend_of(extended(doubled(first)), twice_d);
    Point multiple = extended(first);
#pragma unroll 1
    for (u32 entry = 0; entry < entries; ++entry) {
      if (entry > 0) multiple = extended(sum(multiple, twice, false));
      const Addend addend = addend_of(multiple, twice_d);
      const int slot = kTable + kSlotsPerEntry * entry;
      space_.set(slot, addend.y_plus_x);
      space_.set(slot + 1, addend.y_minus_x);
      space_.set(slot + 2, addend.twice_z);
      space_.set(slot + 3, addend.twice_dt);
    }
  }

  LIMBENCH_DEVICE Projective<Element> run(const Step* step, const Step* end) const {
    Fractions point = fractions_of(space_.point());
#pragma unroll 1
    for (; step != end; ++step) {
      const int digit = *step;
      ptx::lockstep();
      if (digit == 0) {
        point = doubled(point);
      } else {
        point = sum(extended(point), look_up(digit), digit < 0);
      }
    }
    return projective(point);
  }

 private:
  // x = e / g and y = h / f.
  struct Fractions {
    Element e, f, g, h;
  };

  // t = x y / z.
  struct Point {
    Element x, y, z, t;
  };

  struct Addend {
    Element y_plus_x, y_minus_x, twice_z, twice_dt;
  };

  // The heaviest product is that of a doubling's e and f, whose weights are 3 and 4.
  LIMBENCH_DEVICE Loose<F, 12> loose() const { return {f_}; }

  LIMBENCH_DEVICE static Fractions fractions_of(const Projective<Element>& p) {
    return {p.x, p.z, p.z, p.y};
  }

  LIMBENCH_DEVICE Projective<Element> projective(const Fractions& p) const {
    return {f_.mul(p.e, p.f), f_.mul(p.g, p.h), f_.mul(p.f, p.g)};
  }

  LIMBENCH_DEVICE Point extended(const Fractions& p) const {
    const auto [x, y, z] = projective(p);
    return {x, y, z, f_.mul(p.e, p.h)};
  }

  LIMBENCH_DEVICE Addend addend_of(const Point& p, const Element& twice_d) const {
    return {f_.add(p.y, p.x), f_.sub(p.y, p.x), f_.add(p.z, p.z), f_.mul(p.t, twice_d)};
  }

  // Negating x swaps the first two members. `sum` sees to the sign of the last.
  LIMBENCH_DEVICE Addend look_up(int digit) const {
    const bool negative = digit < 0;
    const int slot = kTable + kSlotsPerEntry * ((negative ? -digit : digit) >> 1);
    return {space_.get(slot + negative), space_.get(slot + !negative), space_.get(slot + 2),
            space_.get(slot + 3)};
  }

  // What a formula for a = -1 lacks, wherever it has -x in place of a x.
  LIMBENCH_DEVICE Element correction(const Element& x) const {
    return loose().add(f_.mul(space_.get(kA), x), x);
  }

  // 2 (x, y) = (2xy / (y^2 + a x^2), (y^2 - a x^2) / (2 - y^2 - a x^2)).
  LIMBENCH_DEVICE Fractions doubled(const Fractions& point) const {
    const auto [x, y, z] = projective(point);
    const Element xx = f_.sqr(x), yy = f_.sqr(y), zz = f_.sqr(z);
    Element g = loose().sub(yy, xx), h = loose().add(yy, xx);
    const Element e = loose().sub(f_.sqr(loose().add(x, y)), h);
    Element f = loose().sub(loose().add(zz, zz), g);
    if (any_a_) {
      const Element lacking = correction(xx);
      f = f_.sub(f, lacking);
      g = f_.add(g, lacking);
      h = f_.sub(h, lacking);
    }
    return {e, f, g, h};
  }

  // x = (x1 y2 + y1 x2) / (1 + d x1 y1 x2 y2) and y = (y1 y2 - a x1 x2) / (1 - d x1 y1 x2 y2).
  LIMBENCH_DEVICE Fractions sum(const Point& p, const Addend& q, bool negate_t) const {
    const Element plus = f_.mul(loose().add(p.y, p.x), q.y_plus_x);
    const Element minus = f_.mul(loose().sub(p.y, p.x), q.y_minus_x);
    const Element e = loose().sub(plus, minus);
    Element h = loose().add(plus, minus);
    if (any_a_) h = f_.sub(h, correction(f_.mul(p.x, loose().sub(q.y_plus_x, q.y_minus_x))));
    const Element zz = f_.mul(p.z, q.twice_z), tt = f_.mul(p.t, q.twice_dt);
    const Element less = loose().sub(zz, tt), more = loose().add(zz, tt);
    return {e, f_.select(negate_t, more, less), f_.select(negate_t, less, more), h};
  }

  const F& f_;
  const Space& space_;
  bool any_a_;
};

}  // namespace limbench::edwards_ecm
