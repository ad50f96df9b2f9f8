// The CPU baseline for curves: any short Weierstrass curve, on GMP's mpn functions.
//
// Source:          the textbook's Jacobian doubling and mixed addition, under signed windows. The
//                  knob curves=ladder is the baseline of Antão et al. 2012: see ladder.hpp.
// Representation:  Jacobian coordinates, in Montgomery form in GMP's limbs. Tables are affine.
// Ranges:          coordinates are in [0, p), and scalars are reduced modulo n on their way in.
// Cost:            for each bit of a scalar, a doubling and a sixth of a mixed addition; for the
//                  generator, an eighth of an addition alone. A cofactor costs each point a
//                  multiplication by n. No item allocates.
// Deviations:      none. There is no special reduction for any prime, and no endomorphism.
// Timing:          nothing here is constant-time, signing included.
//
// The other files, in the order to read them:
//
//   prime_field.hpp, points.hpp    the field, and the group law
//   multiples.hpp, ladder.hpp      the two ways to multiply
//   curve_job.hpp, signatures.hpp  an item's columns, and ECDSA and SM2
//   roots.hpp, compressed.hpp      square roots, and the operations that need one
#pragma once

#include <type_traits>

#include "compressed.hpp"
#include "ladder.hpp"
#include "operations.hpp"
#include "signatures.hpp"

namespace limbench::gmp {

// The windows, with the ladder's interface.
template <int Words>
struct Windows {
  using Affine = typename Curve<Words>::Affine;
  const Curve<Words>& curve;

  Affine multiple(const typename Curve<Words>::Scalar& k, const Affine& point) const {
    return curve.affine(windowed_multiple(curve, k, point));
  }
};

template <class Config>
inline constexpr bool kClimbsLadder = Config::curves == Config::Curves::ladder;

template <class Config>
using Multiplier =
    std::conditional_t<kClimbsLadder<Config>, Ladder<Config::kWords>, Windows<Config::kWords>>;

template <int Words>
struct Adding {
  static constexpr const char* kName = "point-add";
  static constexpr int kInputs = 4, kOutputs = 2;
  static constexpr u64 kTableBytes = 0;

  explicit Adding(const Curve<Words>&) {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto first = item.point(0, 0), second = item.point(2, 1);
    if (!first || !second) return false;
    item.write(item.curve.affine(item.curve.add(item.curve.lift(*first), *second)));
    return true;
  }
};

template <class Config, int Words = Config::kWords>
struct Multiplying {
  static constexpr const char* kName = "point-mul";
  static constexpr int kInputs = 3, kOutputs = 2;
  static constexpr u64 kTableBytes = 0;

  explicit Multiplying(const Curve<Words>& curve) : multiplier{curve} {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto point = item.point(1);
    if (point) item.write(multiplier.multiple(item.scalar(0), *point));
    return point.has_value();
  }

  Multiplier<Config> multiplier;
};

template <class Config, int Words = Config::kWords>
struct MultiplyingBase {
  static constexpr const char* kName = "base-mul";
  static constexpr int kInputs = 1, kOutputs = 2;
  static constexpr u64 kTableBytes = kClimbsLadder<Config> ? 0 : BaseTable<Words>::kBytes;

  explicit MultiplyingBase(const Curve<Words>& curve) : method(curve) {}

  bool operator()(const CurveItem<Words>& item) const {
    if constexpr (kClimbsLadder<Config>) {
      item.write(method.multiple(item.scalar(0), item.curve.generator));
    } else {
      item.write(item.curve.affine(method.add_multiple({}, item.scalar(0))));
    }
    return true;
  }

  std::conditional_t<kClimbsLadder<Config>, Ladder<Words>, BaseTable<Words>> method;
};

template <class Config, int Words = Config::kWords>
struct Agreeing {
  static constexpr const char* kName = "ecdh";
  static constexpr int kInputs = 3, kOutputs = 1;
  static constexpr u64 kTableBytes = 0;

  explicit Agreeing(const Curve<Words>& curve) : multiplier{curve} {}

  bool operator()(const CurveItem<Words>& item) const {
    const auto point = item.point(1);
    if (!point || point->infinite || !item.in_range(0)) return false;
    item.curve.field.store(item.output(0), multiplier.multiple(item.scalar(0), *point).x);
    return true;
  }

  Multiplier<Config> multiplier;
};

template <class Config>
using PointAdd = CurveJob<Config, Adding<Config::kWords>>;
template <class Config>
using PointMul = CurveJob<Config, Multiplying<Config>>;
template <class Config>
using BaseMul = CurveJob<Config, MultiplyingBase<Config>>;
template <class Config>
using Ecdh = CurveJob<Config, Agreeing<Config>>;
template <class Config>
using EcdsaSign = CurveJob<Config, Signing<Config::kWords, Scheme::ecdsa>>;
template <class Config>
using Sm2Sign = CurveJob<Config, Signing<Config::kWords, Scheme::sm2>>;
template <class Config>
using EcdsaVerify = CurveJob<Config, Verifying<Config::kWords, Scheme::ecdsa>>;
template <class Config>
using Sm2Verify = CurveJob<Config, Verifying<Config::kWords, Scheme::sm2>>;
template <class Config>
using EcdsaRecover = CurveJob<Config, Recovering<Config::kWords>>;
template <class Config>
using SchnorrVerify = CurveJob<Config, VerifyingSchnorr<Config::kWords>>;
template <class Config>
using Decompress = CurveJob<Config, Decompressing<Config::kWords>>;

}  // namespace limbench::gmp
