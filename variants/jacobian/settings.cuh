// The knobs. A Config has only those that bear on its operations, so each has a default here.
#pragma once

#include "limbench/curves/curve.cuh"
#include "sos/generic_reduction.cuh"
#include "sos/product.cuh"

namespace limbench::jacobian {

// Scalars are always in `sos`, whatever the field of the coordinates.
template <class Config>
using CurveOf =
    curves::Curve<typename Config::field,
                  PositionalField<Config::kWords, Separated<sos::Product, sos::GenericReduction>>,
                  Config>;

enum class Method { glv, window, naf, binary };

template <class Config>
struct Settings {
  using Curve = CurveOf<Config>;

  // Windows need the large n of digits.cuh.
  static constexpr Method kMethod = [] {
    if constexpr (requires { Config::method; }) {
      using Knob = typename Config::Method;
      if (Config::method == Knob::naf) return Method::naf;
      if (Config::method == Knob::glv && Curve::kWords > 1) return Method::glv;
      if (Config::method == Knob::window && Curve::kWords > 1) return Method::window;
    }
    return Method::binary;
  }();

  // Verification has no secret, and is what has a method but no choice of scalars.
  static constexpr bool kSecret = [] {
    if constexpr (requires { Config::scalars; }) return Config::scalars == Config::Scalars::secret;
    return !requires { Config::method; };
  }();

  static constexpr int kWindow = [] {
    if constexpr (requires { Config::window; }) return Config::window;
    return 0;
  }();

  static constexpr int kTable = [] {
    if constexpr (requires { Config::table; }) return Config::table;
    return 1;
  }();

  static constexpr bool kSharesInversions = Config::inversion == Config::Inversion::shared;
  static constexpr curves::Inversion kInversion = Config::inversion == Config::Inversion::fermat
                                                      ? curves::Inversion::fermat
                                                      : curves::Inversion::divsteps;
};

}  // namespace limbench::jacobian
