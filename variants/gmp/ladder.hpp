// Antão's CPU baseline: the Montgomery ladder on x alone, with y recovered at the end.
//
// Source:          Antão, Bajard and Sousa 2012, Algorithm 1 and equations 2 and 3.
// Representation:  an abscissa is the ratio x / z, and z = 0 is infinity.
// Ranges:          takes a scalar below n.
// Cost:            14 products and 5 squares for each bit, and one inversion.
// Deviations:      the ladder starts at the scalar's highest set bit, which the paper assumes to be
//                  its top bit. Equation 2's sum is (0 : 0) for a point with x = 0, so that point
//                  gets the additive form. Equation 3's leading minus sign is dropped.
#pragma once

#include "multiples.hpp"

namespace limbench::gmp {

template <int Words>
class Ladder {
  using Element = typename Curve<Words>::Element;
  using Affine = typename Curve<Words>::Affine;

 public:
  explicit Ladder(const Curve<Words>& curve)
      : curve_(curve), f_(curve.field), four_b_(f_.twice(f_.twice(curve.b))) {}

  Affine multiple(const typename Curve<Words>::Scalar& k, const Affine& point) const {
    if (point.infinite || k.length() == 0) return {.infinite = true};
    // For the bits of k so far, as a number j, these are j and j + 1 times the point.
    Abscissa pair[2] = {{point.x, f_.one()}};
    pair[1] = twice(pair[0]);
    for (int place = mpn_sizeinbase(k, k.length(), 2) - 1; place-- > 0;) {
      const int bit = bits_at(k, place, 1);
      pair[!bit] = sum(pair[0], pair[1], point.x);
      pair[bit] = twice(pair[bit]);
    }
    return recovered(pair[0], pair[1], point);
  }

 private:
  struct Abscissa {
    Element x, z;
  };

  Abscissa twice(const Abscissa& p) const {
    const Element xx = f_.sqr(p.x), zz = f_.sqr(p.z), two_xz = f_.twice(f_.mul(p.x, p.z));
    const Element a_zz = f_.mul(curve_.a, zz), four_b_zz = f_.mul(four_b_, zz);
    return {f_.sub(f_.sqr(f_.sub(xx, a_zz)), f_.mul(two_xz, four_b_zz)),
            f_.add(f_.twice(f_.mul(two_xz, f_.add(xx, a_zz))), f_.mul(four_b_zz, zz))};
  }

  // Of two points whose difference has the abscissa `apart`.
  Abscissa sum(const Abscissa& p, const Abscissa& q, const Element& apart) const {
    const Element xx = f_.mul(p.x, q.x), zz = f_.mul(p.z, q.z);
    const Element u = f_.mul(p.x, q.z), v = f_.mul(q.x, p.z);
    const Element a_zz = f_.mul(curve_.a, zz), four_b_zz = f_.mul(four_b_, zz);
    const Element gap = f_.sqr(f_.sub(u, v));
    if (f_.is_zero(apart)) {
      return {f_.add(f_.twice(f_.mul(f_.add(u, v), f_.add(xx, a_zz))), f_.mul(four_b_zz, zz)), gap};
    }
    return {f_.sub(f_.sqr(f_.sub(xx, a_zz)), f_.mul(four_b_zz, f_.add(u, v))), f_.mul(apart, gap)};
  }

  // The finite point p, given q = p + g.
  Affine recovered(const Abscissa& p, const Abscissa& q, const Affine& g) const {
    if (f_.is_zero(q.z)) return curve_.negate(g);
    const Element two_y = f_.twice(g.y), zz = f_.mul(p.z, q.z);
    const Element inverse = f_.inverse(f_.mul(zz, two_y)), over_zz = f_.mul(inverse, two_y);
    const Element xp = f_.mul(f_.mul(p.x, q.z), over_zz), xq = f_.mul(f_.mul(q.x, p.z), over_zz);
    const Element product = f_.mul(f_.add(curve_.a, f_.mul(g.x, xp)), f_.add(g.x, xp));
    const Element numerator =
        f_.sub(f_.add(f_.twice(curve_.b), product), f_.mul(xq, f_.sqr(f_.sub(g.x, xp))));
    return {xp, f_.mul(numerator, f_.mul(inverse, zz))};
  }

  const Curve<Words>& curve_;
  const PrimeField<Words>& f_;
  Element four_b_;
};

}  // namespace limbench::gmp
