// What all base extensions share. Each writes x as a sum of coefficients times weights, with one
// of each for every source channel, and forms that sum in every target channel.
//
// An extension has kWeighting, a constructor from a Route, and
//
//   extend(scaled, sums)
//
// which takes each source residue divided by its channel's weight, and adds x times the route's
// factor to the target's sums. The divisions and the factor are the caller's to merge with its own
// constants.
#pragma once

#include "channels.cuh"
#include "limbench/rns/bases.hpp"

namespace limbench::rns {

// A channel's weight is the product of all other moduli, or of those before it.
enum class Weighting { crt, mixed_radix };

// The constants of an extension from one base to the other.
template <int Count>
struct Route {
  Row<Count> source, target;       // the moduli, 2^32 being 0
  Row<Count> weight, over_weight;  // each source channel's own, and its inverse
  Row<Count> factor;               // in each target channel
  Row<Count> minus_range;          // the source's product, times -factor
  u32 over_range;                  // its inverse modulo 2^32
  Kawamura kawamura;

  // factor_in(i, m) is for target channel i, whose modulus is m.
  template <class Factor>
  static constexpr Route between(const Base<Count>& from, const Base<Count>& to,
                                 Weighting weighting, Kawamura kawamura, const Factor& factor_in) {
    Route route{};
    for (int i = 0; i <= Count; ++i) {
      const u64 source = modulus_in(from, i), target = modulus_in(to, i);
      route.source[i] = static_cast<u32>(source);
      route.target[i] = static_cast<u32>(target);
      route.weight[i] = i == Count                    ? 1
                        : weighting == Weighting::crt ? from.cofactor_mod(i, source)
                                                      : from.leading_product_mod(i, source);
      route.over_weight[i] = inverse_mod(route.weight[i], source);
      route.factor[i] = factor_in(i, target);
      route.minus_range[i] =
          negate_mod(mul_mod(from.product_mod(target), route.factor[i], target), target);
    }
    route.over_range = inverse_mod(from.product_mod(kWordModulus), kWordModulus);
    route.kawamura = kawamura;
    return route;
  }

  static constexpr u64 modulus_in(const Base<Count>& base, int i) {
    return i < Count ? base.modulus[i] : kWordModulus;
  }
};

// Every source channel's weight, times a factor, in each of this lane's target channels.
//
// A kernel's parameters could not hold the whole matrix, so each lane works out its rows, at the
// cost of a few products of the field.
template <class C>
class Weights {
  using Residues = typename C::Residues;
  // Constant indices keep the rows in registers, or as many of them as there is room for. Past
  // 2048 bits nearly none fit, and unrolling would only make the code large.
  static constexpr bool kInRegisters = C::kCount * C::kSlots <= 200;

 public:
  static constexpr int kUnroll = kInRegisters ? C::kLanes : 4;

  LIMBENCH_DEVICE Weights(Weighting weighting, const Row<C::kCount>& source, const C& target,
                          const Residues& factor) {
    Residues scratch[kInRegisters ? C::kCount : 1];
    Residues* const rows = kInRegisters ? scratch : weights_;
    Residues before = factor, after = C::all(1);
#pragma unroll 1
    for (int i = 0; i < C::kCount; ++i) {
      rows[i] = before;
      before = target.mul(before, C::all(source[i]));
    }
    if (weighting == Weighting::crt) {
#pragma unroll 1
      for (int i = C::kCount - 1; i >= 0; --i) {
        rows[i] = target.mul(rows[i], after);
        after = target.mul(after, C::all(source[i]));
      }
    }
    if constexpr (kInRegisters) {
#pragma unroll
      for (int i = 0; i < C::kCount; ++i) weights_[i] = scratch[i];
    }
  }

  LIMBENCH_DEVICE const Residues& operator[](int source) const { return weights_[source]; }

 private:
  Residues weights_[C::kCount];
};

}  // namespace limbench::rns
