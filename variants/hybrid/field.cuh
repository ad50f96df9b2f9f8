// The fastest design for each modulus. The knob `design` chooses among them.
//
// Source:          ours; docs/hybrid.md and docs/hybrid-wide.md explain the designs.
// Representation:  each design's own, as its file states. So are the ranges and the cost.
// Deviations:      none.
#pragma once

#include "paired/field.cuh"
#include "signed_ends.cuh"
#include "sos/generic_reduction.cuh"
#include "special/field.cuh"
#include "wide/fp64.cuh"
#include "wide/tensor.cuh"

namespace limbench::hybrid {

template <class Config>
constexpr auto choose_design() {
  using Design = typename Config::Design;
  if constexpr (Config::design == Design::shaped) {
    // The lowest limb tells the primes of SM2 and P-256 from that of secp256k1.
    if constexpr (Config::modulus()[0] == kOnes) {
      return std::type_identity<SignedEndField<Config>>{};
    } else {
      return std::type_identity<special::Field<Config>>{};
    }
  } else if constexpr (Config::design == Design::paired) {
    return std::type_identity<paired::Field<Config>>{};
  } else if constexpr (Config::design == Design::fp64) {
    return std::type_identity<wide::Fp64Field<Config::kWords>>{};
  } else if constexpr (Config::design == Design::tensor) {
    return std::type_identity<wide::TensorField<Config::kWords>>{};
  } else {
    return std::type_identity<
        PositionalField<Config::kWords, Separated<sos::Product, sos::GenericReduction>>>{};
  }
}

template <class Config>
using Field = typename decltype(choose_design<Config>())::type;

}  // namespace limbench::hybrid
