// ECDSA and the SM2 signature scheme. Both sign by the abscissa of k G, and verify by that of
// u G + v Q. All the arithmetic here is modulo n.
#pragma once

#include "curve_job.hpp"
#include "multiples.hpp"

namespace limbench::gmp {

enum class Scheme { ecdsa, sm2 };

// The abscissa of a finite point, modulo n.
template <int Words>
auto abscissa_of(const Curve<Words>& curve, const typename Curve<Words>::Affine& point) {
  return curve.order.load_number(curve.field.plain(point.x));
}

template <int Words, Scheme Chosen>
struct Signing {
  enum Input { kKey, kNonce, kDigest };
  static constexpr const char* kName = Chosen == Scheme::ecdsa ? "ecdsa-sign" : "sm2-sign";
  static constexpr int kInputs = 3, kOutputs = 2;
  static constexpr u64 kTableBytes = BaseTable<Words>::kBytes;

  explicit Signing(const Curve<Words>& curve) : table(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    if (!item.in_range(kKey) || !item.in_range(kNonce)) return false;
    const auto& curve = item.curve;
    const auto& n = curve.order;
    const auto d = item.residue(kKey), k = item.residue(kNonce), e = item.residue(kDigest);
    auto r = abscissa_of(curve, curve.affine(table.add_multiple({}, n.plain(k))));
    decltype(r) s;
    if constexpr (Chosen == Scheme::ecdsa) {
      s = n.mul(n.add(e, n.mul(r, d)), n.inverse(k));
    } else {
      r = n.add(r, e);
      const auto divisor = n.add(d, n.one());
      if (n.is_zero(divisor) || n.is_zero(n.add(r, k))) return false;
      s = n.mul(n.sub(k, n.mul(r, d)), n.inverse(divisor));
    }
    n.store(item.output(0), r);
    n.store(item.output(1), s);
    return !n.is_zero(r) && !n.is_zero(s);
  }

  BaseTable<Words> table;
};

template <int Words, Scheme Chosen>
struct Verifying {
  enum Input { kKey, kDigest = 2, kR, kS };
  static constexpr const char* kName = Chosen == Scheme::ecdsa ? "ecdsa-verify" : "sm2-verify";
  static constexpr int kInputs = 5, kOutputs = 0;
  static constexpr u64 kTableBytes = BaseTable<Words>::kBytes;

  explicit Verifying(const Curve<Words>& curve) : table(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto key = item.point(kKey);
    if (!key || key->infinite || !item.in_range(kR) || !item.in_range(kS)) return false;
    const auto& curve = item.curve;
    const auto& n = curve.order;
    const auto e = item.residue(kDigest), r = item.residue(kR), s = item.residue(kS);
    const auto gives = [&](const auto& u, const auto& v, const auto& abscissa) {
      const auto of_key = windowed_multiple(curve, n.plain(v), *key);
      const auto sum = curve.affine(table.add_multiple(of_key, n.plain(u)));
      return !sum.infinite && n.equal(abscissa_of(curve, sum), abscissa);
    };
    if constexpr (Chosen == Scheme::ecdsa) {
      const auto inverse = n.inverse(s);
      return gives(n.mul(e, inverse), n.mul(r, inverse), r);
    } else {
      return !n.is_zero(n.add(r, s)) && gives(s, n.add(r, s), n.sub(r, e));
    }
  }

  BaseTable<Words> table;
};

}  // namespace limbench::gmp
