// The fastest design for each modulus. The knob `design` chooses among them.
#pragma once

#include "sos/generic_reduction.cuh"
#include "special/field.cuh"

namespace limbench::hybrid {

template <class Config>
constexpr auto choose_design() {
  using Design = typename Config::Design;
  if constexpr (Config::design == Design::shaped) {
    return std::type_identity<special::Field<Config>>{};
  } else {
    return std::type_identity<
        PositionalField<Config::kWords, Separated<sos::Product, sos::GenericReduction>>>{};
  }
}

template <class Config>
using Field = typename decltype(choose_design<Config>())::type;

}  // namespace limbench::hybrid
