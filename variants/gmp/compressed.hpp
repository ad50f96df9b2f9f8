// The operations that are given a point by its abscissa: decompression, the recovery of an ECDSA
// key (SEC 1, sections 2.3.4 and 4.1.6), and the Schnorr verification of BIP 340.
#pragma once

#include "curve_job.hpp"
#include "roots.hpp"

namespace limbench::gmp {

template <int Words>
class Decompressor {
  using Affine = typename Curve<Words>::Affine;

 public:
  explicit Decompressor(const Curve<Words>& curve) : curve_(curve), roots_(curve.field) {}

  // Nothing, if the generator has no such multiple.
  std::optional<Affine> point(const u32* abscissa, bool odd) const {
    const auto& field = curve_.field;
    if (!field.is_reduced(abscissa)) return std::nullopt;
    const auto x = field.load(abscissa);
    const auto y = roots_.of(curve_.cubic(x));
    if (!y || !is_member(curve_, {x, *y})) return std::nullopt;
    return Affine{x, field.is_odd(*y) == odd ? *y : field.negate(*y)};
  }

 private:
  const Curve<Words>& curve_;
  SquareRoots<Words> roots_;
};

template <int Words>
struct Decompressing {
  enum Input { kX, kParity };
  static constexpr const char* kName = "decompress";
  static constexpr int kInputs = 2, kOutputs = 1;
  static constexpr u64 kTableBytes = 0;

  explicit Decompressing(const Curve<Words>& curve) : decompressor(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto parity = Limbs<Words>::read(item.row.input(kParity));
    if (Limbs<Words>{1} < parity) return false;
    const auto point = decompressor.point(item.row.input(kX), parity[0]);
    if (point) item.curve.field.store(item.output(0), point->y);
    return point.has_value();
  }

  Decompressor<Words> decompressor;
};

// The key is (s R - e G) / r. The abscissa of R is r + n floor(v / 2), and its y has v's parity.
template <int Words>
struct Recovering {
  enum Input { kDigest, kR, kS, kId };
  static constexpr const char* kName = "ecdsa-recover";
  static constexpr int kInputs = 4, kOutputs = 2;
  static constexpr u64 kTableBytes = BaseTable<Words>::kBytes;

  explicit Recovering(const Curve<Words>& curve) : decompressor(curve), table(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    if (!item.in_range(kR) || !item.in_range(kS)) return false;
    const auto nonce = nonce_point(item);
    if (!nonce) return false;
    const auto& curve = item.curve;
    const auto& n = curve.order;
    const auto inverse = n.inverse(item.residue(kR));
    const auto of_nonce =
        windowed_multiple(curve, n.plain(n.mul(item.residue(kS), inverse)), *nonce);
    const auto key = curve.affine(
        table.add_multiple(of_nonce, n.plain(n.negate(n.mul(item.residue(kDigest), inverse)))));
    if (!key.infinite) item.write(key);
    return !key.infinite;
  }

  std::optional<typename Curve<Words>::Affine> nonce_point(const CurveItem<Words>& item) const {
    constexpr int kLimbs = limbs_for(Words);
    auto times = Number<kLimbs>::read(item.row.input(kId), Words);
    const bool odd = mpn_rshift(times, times, kLimbs, 1) != 0;
    Number<2 * kLimbs> wide;
    mpn_mul_n(wide, times, item.curve.order.modulus(), kLimbs);
    mpn_add(wide, wide, 2 * kLimbs, Number<kLimbs>::read(item.row.input(kR), Words), kLimbs);
    Limbs<2 * Words> x;
    wide.write(x.limb, 2 * Words);
    if (x.template slice<Words>(Words) != Limbs<Words>{}) return std::nullopt;
    return decompressor.point(x.limb, odd);
  }

  Decompressor<Words> decompressor;
  BaseTable<Words> table;
};

// s G - e P must have the abscissa r and an even y, where P has the abscissa x and an even y.
template <int Words>
struct VerifyingSchnorr {
  enum Input { kKey, kChallenge, kR, kS };
  static constexpr const char* kName = "schnorr-verify";
  static constexpr int kInputs = 4, kOutputs = 0;
  static constexpr u64 kTableBytes = BaseTable<Words>::kBytes;

  explicit VerifyingSchnorr(const Curve<Words>& curve) : decompressor(curve), table(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto& curve = item.curve;
    const auto& field = curve.field;
    const u32* r = item.row.input(kR);
    if (!field.is_reduced(r) || !curve.order.is_reduced(item.row.input(kS))) return false;
    const auto key = decompressor.point(item.row.input(kKey), false);
    if (!key) return false;
    const auto of_key = windowed_multiple(curve, item.scalar(kChallenge), curve.negate(*key));
    const auto sum = curve.affine(table.add_multiple(of_key, item.scalar(kS)));
    return !sum.infinite && !field.is_odd(sum.y) && field.equal(sum.x, field.load(r));
  }

  Decompressor<Words> decompressor;
  BaseTable<Words> table;
};

}  // namespace limbench::gmp
