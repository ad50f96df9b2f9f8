// Designs that each replace one piece of `sos`. The knob `design` chooses among them.
//
// Source:          ours; docs/hybrid.md has their predictions, and rivals.yaml times them.
// Representation:  eight 32-bit limbs, least significant first, times R = 2^256.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            each design's own, as its file states.
// Deviations:      none.
#pragma once

#include "doubled_square.cuh"
#include "fp64_reduction.cuh"
#include "karatsuba.cuh"
#include "limbench/positional.cuh"
#include "sos/generic_reduction.cuh"
#include "sos/sm2_reduction.cuh"
#include "truncated.cuh"

namespace limbench::designs {

template <class Config>
constexpr auto choose_design() {
  using Design = typename Config::Design;
  if constexpr (Config::design == Design::fp64_reduction) {
    return Separated<sos::Product, Fp64Reduction<Config>>{};
  } else if constexpr (Config::design == Design::karatsuba) {
    return Separated<Karatsuba, sos::GenericReduction>{};
  } else if constexpr (Config::design == Design::truncated) {
    return Separated<sos::Product, TruncatedReduction<Config>>{};
  } else if constexpr (Config::design == Design::karatsuba_sm2) {
    return Separated<Karatsuba, sos::Sm2Factored>{};
  } else {
    return Separated<DoubledSquare, sos::Sm2Factored>{};
  }
}

template <class Config>
using Field = PositionalField<8, decltype(choose_design<Config>())>;

}  // namespace limbench::designs
