// Montgomery multiplication in a residue number system, with a 32-bit channel to a thread.
//
// Source:          Szerwinski and Güneysu 2008, Algorithm 2 and section 5.2.
// Representation:  x A mod p, as residues in two bases of n channels with products A and B. Those
//                  in the second base are divided by their weights (see weights.cuh).
// Ranges:          takes and returns [0, u p), where u is 2, or n + 2 after Bajard's extension.
// Cost:            two extensions, so about 2n multiplications in each channel and 2n shuffles.
//                  Residues cannot be compared, so a sum costs as much as a product unless its
//                  reduction is deferred.
// Deviations:      a modulus of N words has N + 1 channels, and a lane takes several where a warp
//                  is too small; the paper shrinks the modulus instead. Lines 2, 4 and 5 are merged
//                  into the constants of the extensions. Shuffles replace shared memory, and the
//                  conversions are part of the kernel.
//
// The other files, in the order to read them:
//
//   channels.cuh                                   a channel, and a base across lanes
//   weights.cuh                                    what the extensions share
//   bajard.cuh, shenoy.cuh, kawamura.cuh, mrs.cuh  the extensions
//   conversion.cuh                                 to and from integers
#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>

#include "conversion.cuh"
#include "kawamura.cuh"
#include "limbench/field.cuh"
#include "limbench/rns/constants.hpp"
#include "mrs.cuh"
#include "shenoy.cuh"

namespace limbench::rns {

template <class Config>
class Field {
  static constexpr bool kBajard = Config::first == Config::First::bajard;
  static constexpr Exact kExact = Config::second == Config::Second::mrs      ? Exact::mrs
                                  : Config::second == Config::Second::shenoy ? Exact::shenoy
                                                                             : Exact::kawamura;
  // A deferred sum has up to this many terms, and as much again is added to keep it positive.
  static constexpr int kMostTerms = 256;
  static constexpr Demands kDemands{.channel_bits = 32,
                                    .bajard = kBajard,
                                    .second = kExact,
                                    .growth = 2 * kMostTerms,
                                    .elements = Config::degree,
                                    .passes = 2,
                                    .sums_before_folding = true};
  static constexpr int kChannels = shape_for<32 * Config::kWords>(kDemands).channels;
  static constexpr u32 kMultiple = kDemands.result_multiple(kChannels);
  static constexpr int kThreads = kChannels + (kExact == Exact::shenoy);

 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLanes =
      Config::lanes ? Config::lanes : std::min<int>(kWarpThreads, std::bit_ceil<u32>(kThreads));
  static_assert(std::has_single_bit<u32>(kLanes), "rns takes 1, 2, 4, 8, 16 or 32 lanes");
  // The radix is A. This is the power of two just above it.
  static constexpr int kLimbBits = 32, kRadixBits = 32 * kChannels;
  // Up to 1024 bits, scanning the larger table would take longer than the products that it saves.
  static constexpr int kExpWindowBits = kWords > 32 ? 5 : 4;

 private:
  using C = Channels<kChannels, kLanes, ceil_div(kThreads, kLanes)>;
  using Residues = typename C::Residues;
  using Outward = std::conditional_t<kBajard, BajardExtension<C>, MrsExtension<C>>;
  using Back = std::conditional_t<
      kExact == Exact::mrs, MrsExtension<C>,
      std::conditional_t<kExact == Exact::shenoy, ShenoyExtension<C>, KawamuraExtension<C>>>;

 public:
  struct Element {
    Residues first, second;
  };
  using Unreduced = Element;

  struct Constants {
    Route<kChannels> outward;  // whose factor is p / A, over the target's weight
    Route<kChannels> back;
    Row<kChannels> into_f;   // first base: -1 / p, over the weight
    Row<kChannels> into_w;   // second base: the weight over A
    Row<kChannels> into_xi;  // second base: the weight over the cofactor
    Limbs<kWords> p, radix, radix_squared;
  };

  static constexpr Constants prepare(const Limbs<kWords>& p) {
    const auto bases = bases_for<kChannels>(kDemands, p);
    Constants made{};
    made.back = Route<kChannels>::between(bases.second, bases.first, Back::kWeighting,
                                          bases.kawamura, [](int, u64) { return 1u; });
    const auto over_a = [&](u64 m) { return inverse_mod(bases.first.product_mod(m), m); };
    made.outward = Route<kChannels>::between(
        bases.first, bases.second, Outward::kWeighting, {}, [&](int i, u64 m) {
          return mul_mod(mul_mod(residue(p, m), over_a(m), m), made.back.over_weight[i], m);
        });
    for (int i = 0; i < kChannels; ++i) {
      const auto first = FirstChannel::of(bases, p, i);
      const auto second = SecondChannel::of(bases, p, i);
      made.into_f[i] = mul_mod(first.minus_p_inverse, made.outward.over_weight[i], first.modulus);
      made.into_w[i] = mul_mod(made.back.weight[i], second.a_inverse, second.modulus);
      made.into_xi[i] = mul_mod(made.back.weight[i], second.cofactor_inverse, second.modulus);
    }
    made.into_w[kChannels] = over_a(kWordModulus);
    made.p = p;
    made.radix = bases.first.times_product_mod(Limbs<kWords>{1}, p);
    made.radix_squared = bases.first.times_product_mod(made.radix, p);
    return made;
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants)
      : constants_(constants),
        first_(constants.outward.source),
        second_(constants.back.source),
        outward_(constants.outward),
        back_(constants.back),
        into_f_(C::own(constants.into_f)),
        into_w_(C::own(constants.into_w)),
        weight_(C::own(constants.back.weight)),
        unit_{C::all(1), C::own(constants.back.over_weight)},
        one_(spread(constants.radix.limb)),
        radix_squared_(spread(constants.radix_squared.limb)),
        bound_(scale(spread(constants.p.limb), kMultiple)) {}

  // Any kWords words are below A, so their product with A^2 mod p is below A p.
  LIMBENCH_DEVICE Element load(const u32* words) const {
    static_assert(kChannels > kWords);
    return mul(spread(words), radix_squared_);
  }

  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const Residues xi = second_.mul(mul(x, unit_).second, C::own(constants_.into_xi));
    const auto whole = integer_of<C>(xi, constants_.back.source);
    const auto p = constants_.p.template slice<kChannels + 1>();
    const auto value = remainder<kMultiple>(whole, p).template slice<kWords>();
    if (C::Group::index() == 0) value.write(words);
  }

  // (x y + f p) / A, where f = -x y / p mod A. Takes any x and y whose product is below A p.
  LIMBENCH_DEVICE Element mul(const Element& x, const Element& y) const {
    const Residues f = first_.mul(first_.mul(x.first, y.first), into_f_);
    typename C::Sums in_second = C::products(second_.mul(x.second, y.second), into_w_), in_first{};
    outward_.extend(f, in_second);
    const Residues w = second_.reduce(in_second);
    back_.extend(w, in_first);
    return {first_.reduce(in_first), w};
  }

  LIMBENCH_DEVICE Element sqr(const Element& x) const { return mul(x, x); }

  LIMBENCH_DEVICE Element add(const Element& x, const Element& y) const {
    return mul(add_unreduced(x, y), one_);
  }
  LIMBENCH_DEVICE Element sub(const Element& x, const Element& y) const {
    return add(x, sub_unreduced(bound_, y));
  }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& x, const Element& y) {
    return {limbench::select(condition, x.first, y.first),
            limbench::select(condition, x.second, y.second)};
  }

  static constexpr bool can_defer(int degree, int terms) {
    return degree <= Config::degree && terms <= kMostTerms;
  }
  LIMBENCH_DEVICE Unreduced defer(const Element& x) const { return x; }
  LIMBENCH_DEVICE Unreduced add_unreduced(const Unreduced& x, const Unreduced& y) const {
    return {first_.add(x.first, y.first), second_.add(x.second, y.second)};
  }
  LIMBENCH_DEVICE Unreduced sub_unreduced(const Unreduced& x, const Unreduced& y) const {
    return {first_.sub(x.first, y.first), second_.sub(x.second, y.second)};
  }
  LIMBENCH_DEVICE Unreduced mul_unreduced(const Unreduced& x, const Unreduced& y) const {
    return {first_.mul(x.first, y.first), second_.mul(second_.mul(x.second, y.second), weight_)};
  }

  // Each product with the plain integer 1 takes away one factor of A.
  template <int Degree>
  LIMBENCH_DEVICE Element reduce(const Unreduced& x) const {
    Unreduced most_negative = scale(bound_, kMostTerms);
#pragma unroll
    for (int i = 1; i < Degree; ++i) most_negative = mul_unreduced(most_negative, bound_);
    Element reduced = add_unreduced(x, most_negative);
    if constexpr (Degree == 1) return mul(reduced, one_);
#pragma unroll 1
    for (int i = 1; i < Degree; ++i) reduced = mul(reduced, unit_);
    return reduced;
  }

 private:
  // The residues of a plain integer.
  LIMBENCH_DEVICE Element spread(const u32* words) const {
    return {residues_of<kWords>(words, first_),
            second_.mul(residues_of<kWords>(words, second_), unit_.second)};
  }

  LIMBENCH_DEVICE Element scale(const Element& x, u32 factor) const {
    return {first_.mul(x.first, C::all(factor)), second_.mul(x.second, C::all(factor))};
  }

  const Constants& constants_;
  C first_, second_;
  Outward outward_;
  Back back_;
  Residues into_f_, into_w_, weight_;
  Element unit_, one_, radix_squared_, bound_;  // the integers 1, A mod p, A^2 mod p and u p
};

}  // namespace limbench::rns
