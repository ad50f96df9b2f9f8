// The knobs. Those that `jacobian` has too are read as it reads them.
#pragma once

#include "jacobian/settings.cuh"
#include "scratch.cuh"

namespace limbench::affine {

using jacobian::Method;

// What one kernel does: a step of one round; every step of every round, which is the paper's; or
// that with each compress step inside the sweep that decompresses the round before.
enum class Fusion { none, steps, sweeps };

template <class Config>
struct Settings {
  using Curve = jacobian::CurveOf<Config>;
  static constexpr bool kSecret = jacobian::Settings<Config>::kSecret;

  // A secret digit costs a read of the whole table, so its window is best narrower.
  static constexpr int kAsked = jacobian::Settings<Config>::kWindow;
  static constexpr int kWindow = kAsked > 0 ? kAsked : kSecret ? 3 : 4;

  // Windows need the large n of jacobian/digits.cuh.
  static constexpr int kTable = Curve::kWords > 1 ? jacobian::Settings<Config>::kTable : 1;
  static constexpr Method kMethod = [] {
    if constexpr (requires { Config::method; }) {
      if (Config::method == Config::Method::naf) return Method::naf;
      if (Config::method == Config::Method::window && Curve::kWords > 1) return Method::window;
    }
    return Method::binary;
  }();

  static constexpr Fusion kFusion = Config::fusion == Config::Fusion::sweeps  ? Fusion::sweeps
                                    : Config::fusion == Config::Fusion::steps ? Fusion::steps
                                                                              : Fusion::none;
  static constexpr Layout kLayout = Config::layout == Config::Layout::tiles     ? Layout::tiles
                                    : Config::layout == Config::Layout::columns ? Layout::columns
                                                                                : Layout::rows;
  static constexpr bool kPersists = Config::cache == Config::Cache::persistent;
  static constexpr bool kGathers = Config::inversion == Config::Inversion::gas;
};

}  // namespace limbench::affine
