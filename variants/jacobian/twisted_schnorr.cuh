// Schnorr verification without the square root, where a = 0.
//
// The key's opposite is (x, w), for the odd root w of c = x^3 + b. Scaling by w takes it to
// (c x, c^2) on an isomorphic curve, which needs no w, and where a = 0 has the same formulas. A
// multiple (X, Y, Z) there is (X, Y, Z w) here.
//
// The claim that s G plus that multiple has the abscissa r is then linear in w. So solve it for w,
// and test w^2 = c: about 35 products, where a root takes 266. If c has no root the other curve is
// the twist and the multiple means nothing, but no w passes the test.
#pragma once

#include "engine.cuh"
#include "limbench/ops/compressed.cuh"

namespace limbench::jacobian {

// The order is odd, so c is never 0.
template <class Curve>
struct TwistKernel : KernelTraits<Curve::kLanes> {
  curves::Items<Curve> items;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = curves::own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const auto field = items.curve.field();
    const auto key = curves::Schnorr::point(items, row);
    const auto x = field.load(key.x.limb), c = items.curve.cubic(field, x);
    items.points[0][row.target] = {field.mul(c, x), field.sqr(c)};
    items.marks[row.target] = !(key.valid & field.is_reduced(key.x)) * curves::kInvalid;
  }
};

// Replaces the key's multiple by two fractions: x / z is w, and y / z is the sum's y. If no w gives
// the sum the abscissa r, then z is 0.
template <class Curve>
struct SolvingKernel : KernelTraits<Curve::kLanes> {
  using Element = typename Curve::Element;
  using Point = Jacobian<Curve>;
  curves::Items<Curve> items;
  curves::SquareRoots<Curve> roots;
  Halves<Curve> halves;

  LIMBENCH_DEVICE void operator()() const {
    using curves::Schnorr;
    const Row row = curves::own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const Formulas<Curve> group(items.curve);
    const auto& f = group.field;
    const Element c = items.curve.cubic(f, f.load(items.input(Schnorr::kKey, row)));
    const Element r = f.load(items.input(Schnorr::kR, row));
    const Point a = halves.of_generator[row.source], b = halves.of_point[row.source];

    // On one Z, the halves are (p.x, p.y) and (q.x, q.y w). Their sum is (x, y, z).
    const Element cz = f.mul(c, b.z);
    const auto p = scale<Curve>(f, {a.x, a.y}, cz);
    const auto q = scale<Curve>(f, {f.mul(c, b.x), f.mul(c, b.y)}, a.z);
    const Element run = f.sub(q.x, p.x), square = f.sqr(run);
    const Element z = f.mul(f.mul(a.z, cz), run), zz = f.sqr(z), x = f.mul(r, zz);
    // (q.y w - p.y)^2 = x + run^2 (p.x + q.x), and w^2 = c, give w = above / below.
    const Element above =
        f.sub(f.add(f.mul(c, f.sqr(q.y)), f.sqr(p.y)), f.add(x, f.mul(square, f.add(p.x, q.x))));
    const Element below = f.twice(f.mul(p.y, q.y));
    // Both are `below` times their value.
    const Element lowered = f.mul(p.y, below), rise = f.sub(f.mul(q.y, above), lowered);
    const Element y =
        f.sub(f.mul(rise, f.sub(f.mul(p.x, square), x)), f.mul(lowered, f.mul(square, run)));
    const Element zzz = f.mul(zz, z);
    Point fractions{f.mul(above, zzz), y, f.mul(below, zzz)};
    bool solved = f.is_zero(f.sub(f.sqr(above), f.mul(c, f.sqr(below))));

    // A half is infinite, or the two have one abscissa. The claim then does not give w.
    if (const bool silent = f.is_zero(fractions.z); Lanes<Curve::kLanes>::anyone_needs(silent)) {
      const auto w = roots.of(items.curve, c, true);
      Point other = halves.of_point[row.source];
      other.z = f.mul(other.z, w.value);
      const Point sum = group.sum(halves.of_generator[row.source], other);
      const Element sum_zz = f.sqr(sum.z), sum_zzz = f.mul(sum_zz, sum.z);
      const bool at_r = f.is_zero(f.sub(sum.x, f.mul(r, sum_zz)));
      fractions = group.select(silent, Point{f.mul(w.value, sum_zzz), sum.y, sum_zzz}, fractions);
      solved = silent ? w.exists & at_r : solved;
    }
    fractions.z = f.select(solved, fractions.z, f.sub(r, r));
    halves.of_point[row.target] = fractions;
  }
};

template <class Curve>
struct ParitySteps {
  using Field = typename Curve::Coordinates;
  curves::Items<Curve> items;
  Results<Curve> fractions;

  LIMBENCH_DEVICE Field field() const { return items.curve.field(); }
  LIMBENCH_DEVICE auto element(const Field&, Row row) const { return fractions[row.source].z; }
  LIMBENCH_DEVICE void use(const Field& field, Row row, const typename Curve::Element& inverse,
                           bool unsolved) const {
    const bool odd_w = field.is_odd(field.mul(fractions[row.source].x, inverse));
    const bool odd_y = field.is_odd(field.mul(fractions[row.source].y, inverse));
    items.settle(row, odd_w & !odd_y & !unsolved & (items.marks_of(row) == 0));
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct TwistedSchnorr : ops::CompressedJob<Engine, ops::kSchnorrShape> {
  static constexpr const char* kName = "schnorr-verify";
  using TwistedSchnorr::CompressedJob::CompressedJob;

  void queue(const Pass& pass) override {
    using curves::Schnorr;
    const auto& items = this->items_;
    pass.run(TwistKernel<Curve>{{}, items}, pass.count);
    const Halves<Curve> halves = this->engine_.multiply_both(
        pass, this->input(Schnorr::kS), this->input(Schnorr::kChallenge), items.points[0]);
    pass.run(SolvingKernel<Curve>{{}, items, this->roots_, halves}, pass.count);
    this->invert(pass, ParitySteps<Curve>{items, halves.of_point});
  }
};

}  // namespace limbench::jacobian
