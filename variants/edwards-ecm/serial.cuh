// The paper's first schedule, on one arithmetic unit, and the table that both of its schedules use.
//
// Source:          GECCBAL 2008. Its formulas are lost; these are the projective ones of Bernstein
//                  and Lange 2007, which have the operation counts that survive.
// Representation:  the point is projective, and the table affine.
// Cost:            in products M and squares S, 3M + 4S to double and 10M + S to add, with one more
//                  product in each where a is neither 1 nor -1. The non-adjacent form adds once in
//                  three bits.
#pragma once

#include "curve.cuh"
#include "divisor.cuh"
#include "limbench/ptx/lockstep.cuh"
#include "scalar.hpp"

namespace limbench::edwards_ecm {

template <class F, class Space>
class Serial {
 protected:
  using Element = typename F::Element;
  using Point = Projective<Element>;

 public:
  static constexpr int kUnits = 1;
  static constexpr int kNarrowestWindow = 2, kWidestWindow = 2;
  static constexpr int kSlotsPerEntry = 2;

  LIMBENCH_DEVICE Serial(const F& field, const Space& space)
      : f_(field),
        space_(space),
        a_is_one_(!Lanes<F::kLanes>::anyone_needs(space.flags() & kNotPlusOne)),
        a_is_minus_one_(!Lanes<F::kLanes>::anyone_needs(space.flags() & kNotMinusOne)) {}

  // Stores 1, 3, 5, ... times the point.
  LIMBENCH_DEVICE void tabulate(u32 entries, const u32* modulus) const {
    Point multiple = space_.point();
    const Affine twice = entries > 1 ? affine(doubled(multiple), modulus) : Affine{};
#pragma unroll 1
    for (u32 entry = 0; entry < entries; ++entry) {
      if (entry > 0) multiple = sum(multiple, twice);
      const Affine addend = affine(multiple, modulus);
      space_.set(kTable + kSlotsPerEntry * entry, addend.x);
      space_.set(kTable + kSlotsPerEntry * entry + 1, addend.y);
    }
  }

  LIMBENCH_DEVICE Point run(const Step* step, const Step* end) const {
    Point point = space_.point();
#pragma unroll 1
    for (; step != end; ++step) {
      ptx::lockstep();
      point = *step == 0 ? doubled(point) : sum(point, look_up(*step));
    }
    return point;
  }

 protected:
  struct Affine {
    Element x, y;
  };

  LIMBENCH_DEVICE Affine look_up(int digit) const {
    const int slot = kTable + kSlotsPerEntry * ((digit < 0 ? -digit : digit) >> 1);
    const Element x = space_.get(slot);
    return {digit < 0 ? negated(x) : x, space_.get(slot + 1)};
  }

  LIMBENCH_DEVICE Element times_a(const Element& x) const {
    if (a_is_one_) return x;
    return a_is_minus_one_ ? negated(x) : f_.mul(space_.get(kA), x);
  }

  const F& f_;
  const Space& space_;

 private:
  LIMBENCH_DEVICE Element negated(const Element& x) const { return f_.sub(f_.sub(x, x), x); }

  // A z without an inverse ends the curve. It is kept, for the divisor that it holds.
  LIMBENCH_DEVICE Affine affine(const Point& p, const u32* modulus) const {
    Element inverse = p.z;
    if (!to_cofactor(f_, inverse, modulus) && !(space_.flags() & kInversionFailed)) {
      space_.flags() |= kInversionFailed;
      space_.set(kNonUnit, p.z);
    }
    return {f_.mul(p.x, inverse), f_.mul(p.y, inverse)};
  }

  // With e = y^2 + a x^2 and j = e - 2z^2: (2xy j : e (a x^2 - y^2) : e j).
  LIMBENCH_DEVICE Point doubled(const Point& p) const {
    const Element xx = f_.sqr(p.x), yy = f_.sqr(p.y), zz = f_.sqr(p.z), axx = times_a(xx);
    const Element twice_xy = f_.sub(f_.sub(f_.sqr(f_.add(p.x, p.y)), xx), yy);
    const Element e = f_.add(axx, yy), j = f_.sub(e, f_.add(zz, zz));
    return {f_.mul(twice_xy, j), f_.mul(e, f_.sub(axx, yy)), f_.mul(e, j)};
  }

  // With f, g = z^2 -+ d x1 x2 y1 y2: (z f (x1 y2 + y1 x2) : z g (y1 y2 - a x1 x2) : f g).
  LIMBENCH_DEVICE Point sum(const Point& p, const Affine& q) const {
    const Element xx = f_.mul(p.x, q.x), yy = f_.mul(p.y, q.y), zz = f_.sqr(p.z);
    const Element cross = f_.sub(f_.sub(f_.mul(f_.add(p.x, p.y), f_.add(q.x, q.y)), xx), yy);
    const Element twist = f_.mul(space_.get(kD), f_.mul(xx, yy));
    const Element f = f_.sub(zz, twist), g = f_.add(zz, twist);
    return {f_.mul(f_.mul(p.z, f), cross), f_.mul(f_.mul(p.z, g), f_.sub(yy, times_a(xx))),
            f_.mul(f, g)};
  }

  bool a_is_one_, a_is_minus_one_;
};

}  // namespace limbench::edwards_ecm
