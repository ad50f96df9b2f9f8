// The group law of y^2 = x^3 + a x + b, with every exceptional case. M is a product and S a square.
#pragma once

#include <span>

#include "limbench/curves/request.hpp"
#include "prime_field.hpp"

namespace limbench::gmp {

template <int Words>
class Curve {
 public:
  using Field = PrimeField<Words>;
  using Element = typename Field::Element;
  using Scalar = Element;  // but plain, and below n

  struct Affine {
    Element x{}, y{};
    bool infinite = false;
  };
  // The point (x / z^2, y / z^3). It is infinite if z = 0.
  struct Jacobian {
    Element x{}, y{}, z{};
  };

  explicit Curve(const CurveNumbers<Words>& numbers, bool has_cofactor)
      : field(numbers.p),
        order(numbers.n),
        a(field.load(numbers.a.limb)),
        b(field.load(numbers.b.limb)),
        generator{field.load(numbers.gx.limb), field.load(numbers.gy.limb)},
        has_cofactor(has_cofactor),
        a_is_zero_(field.is_zero(a)),
        a_is_minus_three_(field.is_zero(field.add(a, field.thrice(field.one())))) {}

  const Field field, order;
  const Element a, b;
  const Affine generator;
  const bool has_cofactor;

  Element cubic(const Element& x) const {
    return field.add(field.mul(field.add(field.sqr(x), a), x), b);
  }

  bool contains(const Affine& point) const {
    return field.equal(field.sqr(point.y), cubic(point.x));
  }

  Affine negate(const Affine& point) const {
    return {point.x, field.negate(point.y), point.infinite};
  }

  Jacobian lift(const Affine& point) const {
    return point.infinite ? Jacobian{} : Jacobian{point.x, point.y, field.one()};
  }

  // 3M + 4S if a = 0, 4M + 4S if a = -3, and else 4M + 6S. With y = 0 it gives z = 0.
  Jacobian twice(const Jacobian& point) const {
    const Field& f = field;
    if (f.is_zero(point.z)) return point;
    const Element slope = tangent(point);
    const Element two_y = f.twice(point.y), two_yy = f.twice(f.sqr(point.y));
    const Element shifted = f.twice(f.mul(point.x, two_yy));
    const Element x = f.sub(f.sqr(slope), f.twice(shifted));
    return {x, f.sub(f.mul(slope, f.sub(shifted, x)), f.twice(f.sqr(two_yy))),
            f.mul(two_y, point.z)};
  }

  // 8M + 3S.
  Jacobian add(const Jacobian& first, const Affine& second) const {
    const Field& f = field;
    if (second.infinite) return first;
    if (f.is_zero(first.z)) return lift(second);
    const Element zz = f.sqr(first.z);
    const Element run = f.sub(f.mul(second.x, zz), first.x);
    const Element rise = f.sub(f.mul(second.y, f.mul(zz, first.z)), first.y);
    if (f.is_zero(run)) return f.is_zero(rise) ? twice(first) : Jacobian{};
    const Element squared = f.sqr(run), cubed = f.mul(squared, run);
    const Element shifted = f.mul(first.x, squared);
    const Element x = f.sub(f.sub(f.sqr(rise), cubed), f.twice(shifted));
    return {x, f.sub(f.mul(rise, f.sub(shifted, x)), f.mul(first.y, cubed)), f.mul(first.z, run)};
  }

  // With one inversion for all, by Montgomery's trick.
  void normalise(std::span<const Jacobian> points, std::span<Affine> results) const {
    const Field& f = field;
    Element product = f.one();
    for (std::size_t i = 0; i < points.size(); ++i) {
      results[i] = {.x = product, .infinite = f.is_zero(points[i].z)};
      if (!results[i].infinite) product = f.mul(product, points[i].z);
    }
    Element inverse = f.inverse(product);
    for (std::size_t i = points.size(); i-- > 0;) {
      if (results[i].infinite) continue;
      const Element scale = f.mul(inverse, results[i].x), squared = f.sqr(scale);
      results[i] = {f.mul(points[i].x, squared), f.mul(points[i].y, f.mul(squared, scale))};
      inverse = f.mul(inverse, points[i].z);
    }
  }

  Affine affine(const Jacobian& point) const {
    Affine result;
    normalise({&point, 1}, {&result, 1});
    return result;
  }

 private:
  // 3 x^2 + a z^4.
  Element tangent(const Jacobian& point) const {
    const Field& f = field;
    if (a_is_zero_) return f.thrice(f.sqr(point.x));
    const Element zz = f.sqr(point.z);
    if (a_is_minus_three_) return f.thrice(f.mul(f.sub(point.x, zz), f.add(point.x, zz)));
    return f.add(f.thrice(f.sqr(point.x)), f.mul(a, f.sqr(zz)));
  }

  bool a_is_zero_, a_is_minus_three_;
};

}  // namespace limbench::gmp
