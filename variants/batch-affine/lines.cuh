// The group law in affine coordinates, the paper's equations 2 and 3, cut in two at its division.
//
// A sum comes from the line through its operands, whose slope is rise / run. The runs are what a
// batch inverts together, so none may ever be zero. The order is odd, so no point has y = 0.
#pragma once

#include "jacobian/formulas.cuh"

namespace limbench::affine {

// Its products are inline, for the loop over a round's items. All else uses curve.field().
template <class Curve>
class Lines : public jacobian::Formulas<Curve, true> {
  using Element = typename Curve::Element;
  using Point = typename Curve::Point;
  static constexpr bool kHalves = curves::Halving<typename Curve::Coordinates>;
  static constexpr bool kHasA = Curve::kCoefficient != curves::Coefficient::zero;

 public:
  using jacobian::Formulas<Curve, true>::field;

  // Through a first point and one whose abscissa is second_x. Where that is the opposite of the
  // first the sum is infinite, and the slope a mere stand-in.
  struct Line {
    Element rise, run, second_x;
    bool vertical = false;
  };

  LIMBENCH_DEVICE explicit Lines(const Curve& curve) : jacobian::Formulas<Curve, true>(curve) {
    if constexpr (kHasA) a_ = curve.field().load(curve.numbers.a.limb);
  }

  // For points that are neither equal nor opposite.
  LIMBENCH_DEVICE Element chord_run(const Point& p, const Element& x) const {
    return field.sub(x, p.x);
  }
  LIMBENCH_DEVICE Line chord(const Point& p, const Point& q) const {
    return {field.sub(q.y, p.y), chord_run(p, q.x), q.x};
  }

  // (3 x^2 + a) / 2y. Where the field can, the rise is halved, so that the run costs nothing.
  LIMBENCH_DEVICE Element tangent_run(const Point& p) const {
    return kHalves ? p.y : field.twice(p.y);
  }
  LIMBENCH_DEVICE Line tangent(const Point& p) const {
    const Element square = field.sqr(p.x), rest = kHasA ? field.add(square, a_) : square;
    if constexpr (kHalves) {
      return {field.add(square, field.half(rest)), tangent_run(p), p.x};
    } else {
      return {field.add(field.twice(square), rest), tangent_run(p), p.x};
    }
  }

  // For any two points, without a branch.
  LIMBENCH_DEVICE Element any_run(const Point& p, const Element& x) const {
    const Element run = chord_run(p, x);
    return field.select(field.is_zero(run), tangent_run(p), run);
  }
  LIMBENCH_DEVICE Line any(const Point& p, const Point& q) const {
    const Line across = chord(p, q), along = tangent(p);
    const bool same_x = field.is_zero(across.run), same_y = field.is_zero(across.rise);
    return {field.select(same_x, along.rise, across.rise),
            field.select(same_x, along.run, across.run), q.x, static_cast<bool>(same_x & !same_y)};
  }

  // The sum of the line's two points, given 1 / run. 2M + S.
  LIMBENCH_DEVICE Point sum(const Point& first, const Line& line, const Element& inverse) const {
    const Element slope = field.mul(line.rise, inverse);
    const Element x = field.sub(field.sub(field.sqr(slope), first.x), line.second_x);
    return {x, field.sub(field.mul(slope, field.sub(first.x, x)), first.y)};
  }

 private:
  Element a_{};
};

}  // namespace limbench::affine
