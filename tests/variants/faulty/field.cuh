// Word-by-word Montgomery reduction in plain C++, with a fault on request. It asserts nothing, so
// that only the comparison with GMP can find the fault.
#pragma once

#include "limbench/positional.cuh"
#include "sos/product.cuh"

namespace limbench::faulty {

template <class Config>
struct Field {
  using Fault = typename Config::Fault;
  using Element = Limbs<8>;
  using Constants = MontgomeryConstants<8>;
  static constexpr int kWords = 8, kLanes = 1, kLimbBits = 32, kRadixBits = 256;
  Constants constants;

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Element& p) {
    return Constants::of(p);
  }
  LIMBENCH_DEVICE explicit Field(const Constants& given) : constants(given) {}

  // The conversions are sound, so that operands reach the faulty product as they were meant to.
  LIMBENCH_DEVICE Element load(const u32* words) const {
    // On memory, since nvcc removes an endless loop on a local variable, volatile or not.
    const volatile u32* const watched = words;
    while (Config::fault == Fault::hang && *watched == *watched) {
    }
    return product<Fault::none>(Element::read(words), constants.r_squared);
  }
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    product<Fault::none>(x, Element{1}).write(words);
  }
  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return product<Config::fault>(a, b);
  }

  // The manifest offers only mul. The concept asks for these all the same.
  Element add(const Element&, const Element&) const;
  Element sub(const Element&, const Element&) const;
  Element sqr(const Element&) const;
  Element select(bool, const Element&, const Element&) const;

  template <Fault Planted>
  LIMBENCH_DEVICE Element product(const Element& a, const Element& b) const {
    if constexpr (Planted == Fault::crash) *reinterpret_cast<volatile u32*>(u64{a[0] & 4}) = 1;
    Limbs<17> t = sos::Product::wide_mul(a, b).template slice<17>();
    for (int i = 0; i < 8; ++i) {
      const u32 multiplier = t[i] * constants.minus_inverse;
      // gECC's rounds take two limbs, and stop their carry nine limbs above those.
      const int end = Planted == Fault::nine_additions  ? i / 2 * 2 + 11
                      : Planted == Fault::dropped_carry ? i + 11
                                                        : 17;
      u64 carry = 0;
      for (int k = i; k < end && k < 17; ++k) {
        carry += t[k] + (k < i + 8 ? u64{multiplier} * constants.p[k - i] : 0);
        t[k] = static_cast<u32>(carry);
        carry >>= 32;
      }
    }
    const Element x = t.template slice<8>(8);
    const bool above = t[16] != 0 || !(x < constants.p);
    return above && Planted != Fault::no_subtraction ? sub_cc(x, constants.p) : x;
  }
};

}  // namespace limbench::faulty
