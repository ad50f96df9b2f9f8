// The stages of the operations that are given a point by its abscissa: decompression, the recovery
// of an ECDSA key (SEC 1, sections 2.3.4 and 4.1.6), and the Schnorr verification of BIP 340.
#pragma once

#include "limbench/curves/inversions.cuh"
#include "limbench/curves/items.cuh"
#include "limbench/curves/roots.cuh"

namespace limbench::curves {

// What an item says of its point, and whether its other columns are in range.
template <class Curve>
struct Compressed {
  typename Curve::Plain x;
  bool odd, valid;
};

// As AdmitKernel, for the point that Columns::point(items, row) describes.
template <class Curve, class Columns>
struct LiftKernel : KernelTraits<Curve::kLanes> {
  Items<Curve> items;
  SquareRoots<Curve> roots;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const Curve& curve = items.curve;
    const auto field = curve.field();
    const Compressed<Curve> given = Columns::point(items, row);
    const auto x = field.load(given.x.limb);
    const auto y = roots.of(curve, curve.cubic(field, x), given.odd);
    const bool usable = given.valid & field.is_reduced(given.x) & y.exists;
    const auto generator = curve.generator(field);
    items.points[0][row.target] = {field.select(usable, x, generator.x),
                                   field.select(usable, y.value, generator.y)};
    items.marks[row.target] = !usable * kInvalid;
  }
};

struct Decompression {
  enum Column { kX, kParity };

  template <class Curve>
  LIMBENCH_DEVICE static Compressed<Curve> point(const Items<Curve>& items, Row row) {
    auto parity = Curve::Plain::read(items.input(kParity, row));
    const bool odd = parity[0] % 2;
    parity[0] -= odd;
    return {Curve::Plain::read(items.input(kX, row)), odd, Curve::Coordinates::all_zero(parity)};
  }
};

template <class Curve>
struct OrdinateKernel : KernelTraits<Curve::kLanes> {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    items.curve.field().store(items.output(0, row), items.points[0][row.source].y);
    items.settle(row, items.marks_of(row) == 0);
  }
};

// The key is (s R - e G) / r. The abscissa of R is r + n floor(v / 2), and its y has v's parity.
struct Recovery {
  enum Column { kDigest, kR, kS, kId };

  template <class Curve>
  LIMBENCH_DEVICE static Compressed<Curve> point(const Items<Curve>& items, Row row) {
    constexpr int N = Curve::kWords;
    using Plain = typename Curve::Plain;
    const auto id = Plain::read(items.input(kId, row)).template slice<N + 1>();
    Plain times;
#pragma unroll
    for (int i = 0; i < N; ++i) times[i] = id[i] >> 1 | id[i + 1] << 31;
    const auto x = add_cc(Curve::Scalars::wide_mul(times, items.curve.numbers.n),
                          Plain::read(items.input(kR, row)).template slice<2 * N>());
    const bool fits = Curve::Scalars::all_zero(x.template slice<N>(N));
    return {x.template slice<N>(), id[0] % 2 == 1,
            fits && items.in_range(kR, row) && items.in_range(kS, row)};
  }
};

template <class Curve>
struct RecoverySteps {
  using Order = typename Curve::Scalars;
  using Scalar = typename Order::Element;
  Items<Curve> items;
  u32 *of_generator, *of_point;

  LIMBENCH_DEVICE Order field() const { return items.curve.scalars(); }

  LIMBENCH_DEVICE Scalar element(const Order& order, Row row) const {
    return order.load(items.input(Recovery::kR, row));
  }

  LIMBENCH_DEVICE void use(const Order& order, Row row, const Scalar& r_inverse, bool) const {
    const auto over_r = [&](int column) {
      return order.mul(order.load(items.input(column, row)), r_inverse);
    };
    const u64 offset = row.target * Curve::kWords;
    order.store(of_generator + offset, order.sub(Scalar{}, over_r(Recovery::kDigest)));
    order.store(of_point + offset, over_r(Recovery::kS));
  }
};

// A finish: the result is the item's, and must be finite.
template <class Curve>
struct WriteKey {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    field.store(items.output(0, row), point.x);
    field.store(items.output(1, row), point.y);
    items.settle(row, !infinite & (items.marks_of(row) == 0));
  }
};

// s G - e P must have the abscissa r and an even y, where P has the abscissa x and an even y.
struct Schnorr {
  enum Column { kKey, kChallenge, kR, kS };

  // It is -P.
  template <class Curve>
  LIMBENCH_DEVICE static Compressed<Curve> point(const Items<Curve>& items, Row row) {
    const auto input = [&](int column) { return Curve::Plain::read(items.input(column, row)); };
    const Curve& curve = items.curve;
    return {input(kKey), true,
            curve.field().is_reduced(input(kR)) && curve.scalars().is_reduced(input(kS))};
  }
};

// A finish: the result must be the point that r stands for.
template <class Curve>
struct WriteSchnorrVerdict {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    const bool at_r = field.is_zero(field.sub(point.x, field.load(items.input(Schnorr::kR, row))));
    items.settle(row, at_r & !field.is_odd(point.y) & !infinite & (items.marks_of(row) == 0));
  }
};

}  // namespace limbench::curves
