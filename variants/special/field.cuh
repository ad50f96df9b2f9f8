// The fields of the three 256-bit curves, each reduced by the shape of its prime.
//
// Source:          ours, on the product of `sos`.
// Representation:  eight 32-bit limbs, least significant first; times R = 2^256, except modulo the
//                  secp256k1 prime.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            the product's 64 multiplications, or 36 to square; modulo the secp256k1 prime,
//                  nine more.
// Deviations:      none. `ending=sign` has the same multiplications and fewer additions, and
//                  docs/hybrid.md explains it.
//
// The other files, in the order to read them:
//
//   p256_reduction.cuh, secp256k1_reduction.cuh  the reductions; that for SM2 is in `sos`
//   signed_ending.cuh                            `ending=sign`
#pragma once

#include "limbench/positional.cuh"
#include "limbench/ptx/predicated.cuh"
#include "p256_reduction.cuh"
#include "secp256k1_reduction.cuh"
#include "signed_ending.cuh"
#include "sos/product.cuh"
#include "sos/sm2_reduction.cuh"

namespace limbench::special {

// The manifest admits three primes, and their limbs 0 and 2 tell them apart.
template <class Config>
using Reduction = std::conditional_t<
    Config::modulus()[0] != 0xffffffff, PseudoMersenne<Config>,
    std::conditional_t<Config::modulus()[2] == 0, sos::Sm2Factored, P256Reduction>>;

template <class Config>
class ComparingField : public PositionalField<8, Separated<sos::Product, Reduction<Config>>> {
 public:
  using Element = Limbs<8>;
  using ComparingField::PositionalField::PositionalField;

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    Element difference = sub_cc(a, b);
    add_p_if(ptx::subc(0, 0) != 0, difference);
    LIMBENCH_ASSERT(difference < Config::modulus());
    return difference;
  }

  // Beyond the field concept. It spares a point's doubling five additions.
  LIMBENCH_DEVICE Element half(const Element& a) const {
    Limbs<9> even = a.template slice<9>();
    add_p_if(a[0] & 1, even);
    Element halved;
#pragma unroll
    for (int i = 0; i < 8; ++i) halved[i] = even[i] >> 1 | even[i + 1] << 31;
    LIMBENCH_ASSERT(halved < Config::modulus());
    return halved;
  }

 private:
  // Predicated additions take half the instructions of a sum and a selection.
  template <int N>
  LIMBENCH_DEVICE static void add_p_if(bool condition, Limbs<N>& x) {
    constexpr Limbs<N> p = Config::modulus().template slice<N>();
#pragma unroll
    for (int i = 0; i < N; ++i) ptx::add_link_if(condition, i == 0, x[i], p[i]);
  }
};

// The secp256k1 prime has no comparison to spare, so only its square changes.
template <class Config>
class SignedField : public ComparingField<Config> {
  using Base = ComparingField<Config>;

 public:
  using Element = Limbs<8>;
  using Base::Base;

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    if constexpr (Reduction<Config>::kMontgomery) {
      return reduced(product_plus_radix(checked(a), checked(b)));
    } else {
      return Base::mul(a, b);
    }
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    if constexpr (Reduction<Config>::kMontgomery) {
      return reduced(square<true>(checked(a)));
    } else {
      return checked(Reduction<Config>::reduce(square<false>(checked(a)), {Config::modulus()}));
    }
  }

  // Beyond the field concept: a b - c d and a b - c^2, with one reduction. It is for the secp256k1
  // prime, whose reduction multiplies.
  static constexpr bool kReducesLazily = !Reduction<Config>::kMontgomery;

  LIMBENCH_DEVICE Element mul_less(const Element& a, const Element& b, const Element& c,
                                   const Element& d) const {
    return difference(Base::wide_mul(a, b), Base::wide_mul(c, d));
  }

  LIMBENCH_DEVICE Element mul_less(const Element& a, const Element& b, const Element& c) const {
    return difference(Base::wide_mul(a, b), square<false>(c));
  }

 private:
  // Of two products. Adding p R brings a negative one into the reduction's range.
  LIMBENCH_DEVICE static Element difference(const Limbs<16>& first, const Limbs<16>& second) {
    Limbs<16> wide = sub_cc(first, second);
    const u32 sign = ptx::subc(0, 0);
    add_if_negative(wide.slice<8>(8), sign, Config::modulus()).write(wide.limb + 8);
    return checked(Reduction<Config>::reduce(wide, {Config::modulus()}));
  }

  LIMBENCH_DEVICE static Element reduced(const Limbs<16>& plus_radix) {
    return checked(Reduction<Config>::template reduce<true>(plus_radix, {Config::modulus()}));
  }

  LIMBENCH_DEVICE static Element checked(const Element& x) {
    LIMBENCH_ASSERT(x < Config::modulus());
    return x;
  }
};

// A variant that builds on this one need not have the knob.
template <class Config>
concept EndsInSign = Config::ending == Config::Ending::sign;

template <class Config>
using Field = std::conditional_t<EndsInSign<Config>, SignedField<Config>, ComparingField<Config>>;

}  // namespace limbench::special
