// Inversion modulo a composite, where a failure gives a divisor.
#pragma once

#include "limbench/inverse.cuh"
#include "limbench/outlined.cuh"

namespace limbench::edwards_ecm {

// Leaves in x a cofactor, whose product with the old x is their gcd with the modulus, modulo that
// modulus: this is the Inverter's invariant at its end. Returns whether the gcd is 1.
template <Field F>
LIMBENCH_OUTLINED bool to_cofactor(const F& field, typename F::Element& x, const u32* modulus) {
  return invert(field, x, Limbs<F::kWords>::read(modulus));
}

}  // namespace limbench::edwards_ecm
