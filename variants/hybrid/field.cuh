// The fastest design for each modulus. The knob `design` chooses among them.
//
// Source:          ours; docs/hybrid.md and docs/hybrid-wide.md explain the designs.
// Representation:  each design's own, as its file states. So are the ranges and the cost.
// Deviations:      none.
#pragma once

#include "paired/field.cuh"
#include "public_power.cuh"
#include "shaped/field.cuh"
#include "sos/generic_reduction.cuh"
#include "sos/product.cuh"
#include "wide/fp64.cuh"
#include "wide/paired_lanes.cuh"
#include "wide/tensor.cuh"

namespace limbench::hybrid {

template <class Config>
constexpr auto choose_design() {
  using Design = typename Config::Design;
  if constexpr (Config::design == Design::shaped) {
    return std::type_identity<shaped::Field<Config>>{};
  } else if constexpr (Config::design == Design::paired) {
    return std::type_identity<paired::Field<Config>>{};
  } else if constexpr (Config::design == Design::paired_lanes) {
    return std::type_identity<wide::PairedLanesField<Config::kWords>>{};
  } else if constexpr (Config::design == Design::fp64) {
    return std::type_identity<wide::Fp64Field<Config::kWords>>{};
  } else if constexpr (Config::design == Design::tensor) {
    return std::type_identity<wide::TensorField<Config::kWords>>{};
  } else {
    return std::type_identity<
        PositionalField<Config::kWords, Separated<sos::Product, sos::GenericReduction>>>{};
  }
}

// Only `exp` has the knob `method`.
template <class Config>
concept HasPublicExponent = Config::method == Config::Method::public_;

template <class Config, class Design = typename decltype(choose_design<Config>())::type>
using Field = std::conditional_t<HasPublicExponent<Config>, WithPublicExponent<Design>, Design>;

}  // namespace limbench::hybrid
