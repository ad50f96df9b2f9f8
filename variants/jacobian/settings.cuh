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

enum class Method { eisenstein, glv, window, naf, binary };

template <class Config>
struct Settings {
  using Curve = CurveOf<Config>;

  // Windows need the large n of digits.cuh. Only a supersingular curve has a = 0 and no map for
  // GLV.
  static constexpr Method kMethod = [] {
    if constexpr (requires { Config::method; }) {
      using Knob = typename Config::Method;
      if (Config::method == Knob::naf) return Method::naf;
      if (Config::method == Knob::binary || !Curve::kLargeOrder) return Method::binary;
      if (Config::method == Knob::window || !Curve::kHasEndomorphism) return Method::window;
      return Config::method == Knob::glv ? Method::glv : Method::eisenstein;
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

  // The knob's 0 is `auto`: a table of some 32 MiB at most, and one that the host builds quickly.
  static constexpr int kTable = [] {
    if constexpr (requires { Config::table; }) {
      if (Config::table > 0) return Config::table;
      return kKernelDevice == LIMBENCH_ON_EMULATOR ? 4 : Curve::kWords <= 8 ? 16 : 13;
    }
    return 1;
  }();

  static constexpr bool kSharesInversions =
      requires { requires Config::inversion == Config::Inversion::shared; };
  static constexpr curves::Inversion kInversion = requires {
    requires Config::inversion == Config::Inversion::fermat;
  } ? curves::Inversion::fermat : curves::Inversion::divsteps;
};

}  // namespace limbench::jacobian
