// The plainest field that is not positional, spans a warp and defers its reductions.
//
// Representation:  x itself, as its residues modulo 32 primes below 2^31, one in each lane.
// Ranges:          an element is in [0, p); an unreduced value is within 2^980 of zero.
// Cost:            no object: a reduction goes through mixed radix digits to a positional value.
#pragma once

#include "limbench/positional.cuh"
#include "sos/generic_reduction.cuh"
#include "sos/product.cuh"

namespace limbench::trial_rns {

template <class Config>
class Field {
  static constexpr int N = Config::kWords;
  using Group = Lanes<32>;
  using Positional = PositionalField<N, Separated<sos::Product, sos::GenericReduction>>;

 public:
  static constexpr int kWords = N, kLanes = 32, kLimbBits = 32, kRadixBits = 0;
  using Element = u32;
  using Unreduced = u32;

  struct Constants {
    MontgomeryConstants<N> positional;
    u32 primes[kLanes];
  };

  static constexpr bool can_defer(int degree, int terms) {
    return degree * Config::kBits <= 960 && terms <= 1 << 20;
  }

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<N>& p) {
    Constants constants{Positional::prepare(p), {}};
    u32 candidate = 0x7fffffff;
    for (int found = 0; found < kLanes; candidate -= 2) {
      if (power(2, candidate - 1, candidate) == 1) constants.primes[found++] = candidate;
    }
    return constants;
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants)
      : positional_(constants.positional), prime_(constants.primes[Group::index()]) {
    // Lane i divides by the product of the primes below its own.
    u32 product = 1;
    for (int i = 0; i < Group::index(); ++i) product = mul_unreduced(product, constants.primes[i]);
    inverse_ = power(product, prime_ - 2, prime_);
  }

  LIMBENCH_DEVICE Element load(const u32* words) const { return spread(positional_.load(words)); }
  LIMBENCH_DEVICE void store(u32* words, Element x) const {
    const Limbs<N> value = gather(x);
    if (Group::index() == 0) positional_.store(words, value);
  }

  LIMBENCH_DEVICE Element add(Element a, Element b) const { return reduce(add_unreduced(a, b)); }
  LIMBENCH_DEVICE Element sub(Element a, Element b) const { return reduce(sub_unreduced(a, b)); }
  LIMBENCH_DEVICE Element mul(Element a, Element b) const { return reduce(mul_unreduced(a, b)); }
  LIMBENCH_DEVICE Element sqr(Element a) const { return mul(a, a); }
  LIMBENCH_DEVICE Element select(bool condition, Element a, Element b) const {
    return condition ? a : b;
  }

  LIMBENCH_DEVICE u32 defer(Element x) const { return x; }
  LIMBENCH_DEVICE u32 add_unreduced(u32 a, u32 b) const { return (a + b) % prime_; }
  LIMBENCH_DEVICE u32 sub_unreduced(u32 a, u32 b) const { return (a + prime_ - b) % prime_; }
  LIMBENCH_DEVICE u32 mul_unreduced(u32 a, u32 b) const { return u64{a} * b % prime_; }
  template <int Degree = 2>
  LIMBENCH_DEVICE Element reduce(u32 x) const {
    return spread(gather(x));
  }

 private:
  LIMBENCH_ANYWHERE static constexpr u32 power(u64 base, u32 exponent, u32 modulus) {
    u64 result = 1;
    for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
      if (exponent % 2 == 1) result = result * base % modulus;
    }
    return result;
  }

  LIMBENCH_DEVICE Element spread(const Limbs<N>& x) const {
    const Limbs<N> value = plain(positional_, x);
    u64 residue = 0;
    for (int i = N - 1; i >= 0; --i) residue = (residue << 32 | value[i]) % prime_;
    return residue;
  }

  // The signed value of x, modulo p. A negative one has the largest top digit.
  LIMBENCH_DEVICE Limbs<N> gather(u32 x) const {
    u32 weight = 1;
    for (int i = 0; i < kLanes - 1; ++i) {
      const u32 digit = Group::from(i, mul_unreduced(x, inverse_));
      const u32 next_weight = mul_unreduced(weight, Group::from(i, prime_));
      if (Group::index() > i) x = sub_unreduced(x, mul_unreduced(digit, weight));
      weight = next_weight;
    }
    const u32 digit = mul_unreduced(x, inverse_);
    const bool negative = Group::ballot(digit > prime_ / 2) >> 31;
    Limbs<N> value = negative ? positional_.sub({}, from_word(positional_, 1)) : Limbs<N>{};
#pragma unroll 1
    for (int i = kLanes - 1; i >= 0; --i) {
      value = positional_.mul(value, from_word(positional_, Group::from(i, prime_)));
      value = positional_.add(value, from_word(positional_, Group::from(i, digit)));
    }
    return value;
  }

  Positional positional_;
  u32 prime_, inverse_;
};

}  // namespace limbench::trial_rns
