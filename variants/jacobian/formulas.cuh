// The group law in Jacobian coordinates, (X / Z^2, Y / Z^3), where Z = 0 is infinity.
//
// M is a product and S a square. The formulas are Cohen, Miyaji and Ono's (1998). Trading one of
// their products for a square takes four sums, so only a wide field asks for that. Where there is a
// choice they subtract, which `special` does in fewer instructions than adding.
#pragma once

#include "limbench/curves/curve.cuh"
#include "tuning.cuh"

namespace limbench::jacobian {

using curves::Coefficient;

template <class Curve>
struct alignas(typename Curve::Point) Jacobian {
  typename Curve::Element x, y, z;
};

// (x f^2, y f^3). With f = 1 / Z that is the affine point. 3M + S.
template <class Curve, class Field>
LIMBENCH_DEVICE typename Curve::Point scale(const Field& field, const typename Curve::Point& q,
                                            const typename Curve::Element& factor) {
  const auto square = field.sqr(factor);
  return {field.mul(q.x, square), field.mul(q.y, field.mul(square, factor))};
}

// A field whose mul_less(a, b, c, d) is a b - c d, and mul_less(a, b, c) is a b - c^2.
template <class F>
concept ReducesLazily = F::kReducesLazily;

// With Inline, for an inner loop: see curves/arithmetic.cuh. A doubling or addition that is Lazy
// spares its Y a reduction where the field can, and needs more registers for it.
template <class Curve, bool Inline = false>
class Formulas {
 public:
  using Field =
      std::conditional_t<Inline, typename Curve::InlineCoordinates, typename Curve::Coordinates>;
  using Element = typename Curve::Element;
  using Affine = typename Curve::Point;
  using Point = Jacobian<Curve>;

  LIMBENCH_DEVICE explicit Formulas(const Curve& curve)
      : field(curve.template field<Inline>()), curve_(curve) {
    if constexpr (Curve::kCoefficient == Coefficient::any)
      a_ = curve.field().load(curve.numbers.a.limb);
  }

  LIMBENCH_DEVICE Formulas<Curve, true> inlined() const { return Formulas<Curve, true>(curve_); }

  LIMBENCH_DEVICE Point lift(const Affine& q) const { return {q.x, q.y, field.one()}; }

  LIMBENCH_DEVICE Affine negate_if(bool condition, const Affine& q) const {
    return {q.x, field.negate_if(condition, q.y)};
  }

  LIMBENCH_DEVICE Point select(bool condition, const Point& p, const Point& q) const {
    return {field.select(condition, p.x, q.x), field.select(condition, p.y, q.y),
            field.select(condition, p.z, q.z)};
  }

  LIMBENCH_DEVICE Affine select(bool condition, const Affine& p, const Affine& q) const {
    return {field.select(condition, p.x, q.x), field.select(condition, p.y, q.y)};
  }

  // Right for every point. 3M + 4S if a = 0, 4M + 4S if a = -3, and else 4M + 6S.
  template <bool Lazy = false>
  LIMBENCH_DEVICE Point twice(const Point& p) const {
    if constexpr (Tuning<Curve>::kTradesProducts) {
      // The next case, with Y and Z negated.
      const Element zz = field.sqr(p.z), yy = field.sqr(p.y), z = minus_product(p.y, p.z, yy, zz);
      const Element slope = tangent(p, &zz), s = field.mul(p.x, yy);
      const Element x = field.sub(field.sub(field.sqr(slope), s), s);
      return {x, field.sub(field.sqr(yy), field.mul(slope, field.sub(s, x))), z};
    } else if constexpr (curves::Halving<Field>) {
      // The usual result, with its Z halved.
      const Element slope = tangent(p), yy = field.sqr(p.y), s = field.mul(p.x, yy);
      const Element x = field.sub(field.sub(field.sqr(slope), s), s);
      if constexpr (Lazy && ReducesLazily<Field>) {
        const Element z = field.mul(p.y, p.z);
        return {x, field.mul_less(slope, field.sub(s, x), yy), z};
      }
      return {x, field.sub(field.mul(slope, field.sub(s, x)), field.sqr(yy)), field.mul(p.y, p.z)};
    } else {
      const Element slope = tangent(p), y2 = field.twice(p.y), yy2 = field.twice(field.sqr(p.y));
      const Element s = field.twice(field.mul(p.x, yy2)), quartic = field.sqr(yy2);
      const Element x = field.sub(field.sub(field.sqr(slope), s), s);
      const Element y = field.sub(field.mul(slope, field.sub(s, x)), quartic);
      return {x, field.sub(y, quartic), field.mul(y2, p.z)};
    }
  }

  // 8M + 3S. Opposite points give Z = 0, as they should. But so do equal points, with X = 0, and so
  // does an infinite p: see `mended`.
  template <bool Lazy = false>
  LIMBENCH_DEVICE Point add(const Point& p, const Affine& q) const {
    if constexpr (Tuning<Curve>::kTradesProducts) {
      // The other case, with Y and Z negated.
      const Element zz = field.sqr(p.z), run = field.sub(field.mul(q.x, zz), p.x);
      const Element rise = field.sub(field.mul(q.y, field.mul(zz, p.z)), p.y);
      const Element square = field.sqr(run), z = minus_product(p.z, run, zz, square);
      const Element cube = field.mul(square, run), moved = field.mul(p.x, square);
      const Element x = field.sub(field.sub(field.sub(field.sqr(rise), cube), moved), moved);
      return {x, field.sub(field.mul(p.y, cube), field.mul(rise, field.sub(moved, x))), z};
    } else if constexpr (Lazy && ReducesLazily<Field>) {
      const Affine scaled = scale<Curve>(field, q, p.z);
      const Element run = field.sub(scaled.x, p.x), rise = field.sub(scaled.y, p.y);
      const Element z = field.mul(p.z, run), square = field.sqr(run);
      const Element cube = field.mul(square, run), moved = field.mul(p.x, square);
      const Element x = field.sub(field.sub(field.sub(field.sqr(rise), cube), moved), moved);
      return {x, field.mul_less(rise, field.sub(moved, x), p.y, cube), z};
    } else {
      const Affine scaled = scale<Curve>(field, q, p.z);
      const Element run = field.sub(scaled.x, p.x);
      const Affine sum = add_on_one_z({p.x, p.y}, run, field.sub(scaled.y, p.y)).sum;
      return {sum.x, sum.y, field.mul(p.z, run)};
    }
  }

  struct SameZ {
    Affine sum, first;
    Element square, cube;  // of the run
  };

  // Meloni's (2007) sum of two points with the same Z, given the second less the first. It comes
  // with the first point again, both on Z times the run. 4M + 2S.
  LIMBENCH_DEVICE SameZ add_on_one_z(const Affine& first, const Element& run,
                                     const Element& rise) const {
    const Element square = field.sqr(run), cube = field.mul(square, run);
    const Affine moved{field.mul(first.x, square), field.mul(first.y, cube)};
    const Element x = field.sub(field.sub(field.sub(field.sqr(rise), cube), moved.x), moved.x);
    return {{x, field.sub(field.mul(rise, field.sub(moved.x, x)), moved.y)}, moved, square, cube};
  }

  // The true p + q, from what `add` made of it. If Secret, it always pays for the doubling.
  template <bool Secret>
  LIMBENCH_DEVICE Point mended(const Point& sum, bool was_infinite, const Affine& q) const {
    const bool exceptional = field.is_zero(sum.z);
    if (!Secret && !Lanes<Curve::kLanes>::anyone_needs(exceptional)) return sum;
    const bool equal = exceptional & field.is_zero(sum.x);
    const Point lifted = lift(q);
    return select(was_infinite, lifted, select(equal, twice(lifted), sum));
  }

  // Of any two public points. 12M + 4S.
  LIMBENCH_DEVICE Point sum(const Point& p, const Point& q) const {
    const Affine first = scale<Curve>(field, {p.x, p.y}, q.z);
    const Affine second = scale<Curve>(field, {q.x, q.y}, p.z);
    const Element run = field.sub(second.x, first.x);
    const auto [x, y] = add_on_one_z(first, run, field.sub(second.y, first.y)).sum;
    const Point usual{x, y, field.mul(field.mul(p.z, q.z), run)};
    const bool exceptional = field.is_zero(usual.z);
    if (!Lanes<Curve::kLanes>::anyone_needs(exceptional)) return usual;
    const Point of_finite = select(exceptional & field.is_zero(x), twice(p), usual);
    return select(field.is_zero(p.z), q, select(field.is_zero(q.z), p, of_finite));
  }

  Field field;

 private:
  // -a b, from the squares of a and b.
  LIMBENCH_DEVICE Element minus_product(const Element& a, const Element& b, const Element& aa,
                                        const Element& bb) const {
    return field.half(field.sub(field.sub(field.sqr(field.sub(a, b)), aa), bb));
  }

  // 3 X^2 + a Z^4; half of that where the field can halve. The caller may have Z^2 already.
  LIMBENCH_DEVICE Element tangent(const Point& p, const Element* z_squared = nullptr) const {
    const auto scaled = [&](const Element& x) {
      if constexpr (curves::Halving<Field>) {
        return field.add(x, field.half(x));
      } else {
        return field.add(x, field.twice(x));
      }
    };
    if constexpr (Curve::kCoefficient == Coefficient::zero) {
      return scaled(field.sqr(p.x));
    } else if constexpr (Curve::kCoefficient == Coefficient::minus_three) {
      const Element zz = z_squared ? *z_squared : field.sqr(p.z);
      return scaled(field.mul(field.sub(p.x, zz), field.add(p.x, zz)));
    } else {
      Element term = field.mul(a_, field.sqr(z_squared ? *z_squared : field.sqr(p.z)));
      if constexpr (curves::Halving<Field>) term = field.half(term);
      return field.add(scaled(field.sqr(p.x)), term);
    }
  }

  const Curve& curve_;
  Element a_{};
};

}  // namespace limbench::jacobian
