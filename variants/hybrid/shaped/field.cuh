// The field `special`, with products that end in a sign where it compares.
//
// Source:          ours; docs/hybrid.md explains it. reductions.cuh has the method.
// Representation:  special's.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            special's multiplications, and fewer additions.
// Deviations:      none. Sums, halves and conversions are special's own, and so is the product
//                  modulo the secp256k1 prime, which has no comparison to spare.
#pragma once

#include "product.cuh"
#include "reductions.cuh"
#include "special/field.cuh"

namespace limbench::hybrid::shaped {

template <class Config>
class Field : public special::Field<Config> {
  using Base = special::Field<Config>;
  using Reduction = special::Reduction<Config>;

 public:
  using Element = Limbs<8>;
  using Base::Base;

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    if constexpr (Reduction::kMontgomery) {
      return reduced(product_plus_radix(checked(a), checked(b)));
    } else {
      return Base::mul(a, b);
    }
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    if constexpr (Reduction::kMontgomery) {
      return reduced(square<true>(checked(a)));
    } else {
      return checked(Reduction::reduce(square<false>(checked(a)), {Config::modulus()}));
    }
  }

 private:
  LIMBENCH_DEVICE static Element reduced(const Limbs<16>& plus_radix) {
    return checked(Signed<Reduction>::reduce(plus_radix, Config::modulus()));
  }

  LIMBENCH_DEVICE static Element checked(const Element& x) {
    LIMBENCH_ASSERT(x < Config::modulus());
    return x;
  }
};

}  // namespace limbench::hybrid::shaped
