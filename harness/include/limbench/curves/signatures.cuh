// The arithmetic modulo n of ECDSA and of the SM2 signature scheme.
//
// Both sign by x = the abscissa of k G, and verify by that of u G + v Q. A scheme has
//
//   signing_divisor, sign       what signing inverts, and the signature given that inverse
//   kVerifyingInverts, factors  whether verifying inverts s, and u and v
//   abscissa                    what x must be, modulo n
#pragma once

#include "limbench/curves/inversions.cuh"
#include "limbench/curves/items.cuh"

namespace limbench::curves {

template <class Scalar>
struct Pair {
  Scalar first, second;
  bool valid;
};

struct Ecdsa {
  static constexpr const char *kSignName = "ecdsa-sign", *kVerifyName = "ecdsa-verify";
  static constexpr bool kVerifyingInverts = true;

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Scalar signing_divisor(const S&, const Scalar&, const Scalar& k) {
    return k;
  }

  // r = x, and s = (e + r d) / k.
  template <class S, class Scalar>
  LIMBENCH_DEVICE static Pair<Scalar> sign(const S& order, const Scalar& d, const Scalar&,
                                           const Scalar& e, const Scalar& x,
                                           const Scalar& inverse) {
    return {x, order.mul(order.add(e, order.mul(x, d)), inverse), true};
  }

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Pair<Scalar> factors(const S& order, const Scalar& e, const Scalar& r,
                                              const Scalar&, const Scalar& s_inverse) {
    return {order.mul(e, s_inverse), order.mul(r, s_inverse), true};
  }

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Scalar abscissa(const S&, const Scalar&, const Scalar& r) {
    return r;
  }
};

struct Sm2 {
  static constexpr const char *kSignName = "sm2-sign", *kVerifyName = "sm2-verify";
  static constexpr bool kVerifyingInverts = false;

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Scalar signing_divisor(const S& order, const Scalar& d, const Scalar&) {
    return order.add(d, order.one());
  }

  // r = e + x, and s = (k - r d) / (1 + d), which is (k + r) / (1 + d) - r.
  template <class S, class Scalar>
  LIMBENCH_DEVICE static Pair<Scalar> sign(const S& order, const Scalar&, const Scalar& k,
                                           const Scalar& e, const Scalar& x,
                                           const Scalar& inverse) {
    const Scalar r = order.add(e, x), sum = order.add(k, r);
    return {r, order.sub(order.mul(sum, inverse), r), !order.is_zero(sum)};
  }

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Pair<Scalar> factors(const S& order, const Scalar&, const Scalar& r,
                                              const Scalar& s, const Scalar&) {
    const Scalar sum = order.add(r, s);
    return {s, sum, !order.is_zero(sum)};
  }

  template <class S, class Scalar>
  LIMBENCH_DEVICE static Scalar abscissa(const S& order, const Scalar& e, const Scalar& r) {
    return order.sub(r, e);
  }
};

// Signing. The first stage leaves x in the column of r.
enum SigningColumn { kKey, kNonce, kDigestToSign };

template <class Curve>
struct WriteAbscissa {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool) const {
    field.store(items.output(0, row), point.x);
  }
};

template <class Curve, class Scheme>
struct SigningSteps {
  using Order = typename Curve::Scalars;
  using Scalar = typename Order::Element;
  Items<Curve> items;

  LIMBENCH_DEVICE Order field() const { return items.curve.scalars(); }

  LIMBENCH_DEVICE Scalar element(const Order& order, Row row) const {
    return Scheme::signing_divisor(order, order.load(items.input(kKey, row)),
                                   order.load(items.input(kNonce, row)));
  }

  LIMBENCH_DEVICE void use(const Order& order, Row row, const Scalar& inverse, bool is_zero) const {
    const auto input = [&](int column) { return order.load(items.input(column, row)); };
    const auto [r, s, valid] = Scheme::sign(order, input(kKey), input(kNonce), input(kDigestToSign),
                                            order.load(items.output(0, row)), inverse);
    const bool sound = valid & !is_zero & !order.is_zero(r) & !order.is_zero(s) &
                       items.in_range(kKey, row) & items.in_range(kNonce, row);
    // What a refused nonce leaves in r and s may reveal the key.
    order.store(items.output(0, row), order.select(sound, r, Scalar{}));
    order.store(items.output(1, row), order.select(sound, s, Scalar{}));
    items.settle(row, sound);
  }
};

// Verifying.
enum VerifyingColumn { kDigest = 2, kR, kS };

template <class Curve, class Scheme>
struct FactorSteps {
  using Order = typename Curve::Scalars;
  using Scalar = typename Order::Element;
  Items<Curve> items;
  u32 *of_generator, *of_key;

  LIMBENCH_DEVICE Order field() const { return items.curve.scalars(); }

  LIMBENCH_DEVICE Scalar element(const Order& order, Row row) const {
    return order.load(items.input(kS, row));
  }

  LIMBENCH_DEVICE void use(const Order& order, Row row, const Scalar& s_inverse, bool) const {
    const auto input = [&](int column) { return order.load(items.input(column, row)); };
    const auto [u, v, valid] =
        Scheme::factors(order, input(kDigest), input(kR), input(kS), s_inverse);
    order.store(of_generator + row.target * Curve::kWords, u);
    order.store(of_key + row.target * Curve::kWords, v);
    const bool has_key = items.marks_of(row) == 0;
    const bool sound = valid & has_key & items.in_range(kR, row) & items.in_range(kS, row);
    items.marks[row.target] = !sound * kInvalid;
  }
};

// The same, for a scheme that has nothing to invert.
template <class Steps>
struct FactorKernel : KernelTraits<1> {
  Steps steps;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = own_row<1>(steps.items.batch.count);
    if (!row.is_spare()) steps.use(steps.field(), row, {}, false);
  }
};

template <class Curve, class Scheme>
struct WriteVerdict {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    const auto order = items.curve.scalars();
    const auto x = order.load(field.plain(point.x).limb);
    const auto wanted = Scheme::abscissa(order, order.load(items.input(kDigest, row)),
                                         order.load(items.input(kR, row)));
    const bool sound = !(items.marks_of(row) & kInvalid) & !infinite;
    items.settle(row, sound & order.is_zero(order.sub(x, wanted)));
  }
};

}  // namespace limbench::curves
