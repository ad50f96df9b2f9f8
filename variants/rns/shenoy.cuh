// Shenoy and Kumaresan's extension: a redundant residue tells how far the CRT's sum overshoots.
//
// Source:  Szerwinski and Güneysu 2008, equation 8, with the redundant modulus 2^32.
// Ranges:  exact for any x below the source's product. The route's factor must be 1 in the extra
//          channel.
// Cost:    Bajard's, a slot for the extra channel, and a shuffle that must wait for the whole sum.
#pragma once

#include "bajard.cuh"

namespace limbench::rns {

template <class C>
class ShenoyExtension {
  static constexpr int kExtraSlot = C::kCount / C::kLanes, kExtraLane = C::kCount % C::kLanes;
  static_assert(kExtraSlot < C::kSlots, "no slot is left for the extra channel");

 public:
  static constexpr Weighting kWeighting = Weighting::crt;

  LIMBENCH_DEVICE explicit ShenoyExtension(const Route<C::kCount>& route)
      : uncorrected_(route),
        minus_range_(C::own(route.minus_range)),
        over_range_(route.over_range) {}

  // The extra channel's sum must start from zero.
  LIMBENCH_DEVICE void extend(const typename C::Residues& xi, typename C::Sums& sums) const {
    uncorrected_.extend(xi, sums);
    const u32 overshoot = sums.slot[kExtraSlot].low - xi[kExtraSlot];
    const u32 alpha = C::Group::from(kExtraLane, overshoot * over_range_);
    LIMBENCH_ASSERT(alpha < C::kCount);
    C::accumulate(sums, alpha, minus_range_);
  }

 private:
  BajardExtension<C> uncorrected_;
  typename C::Residues minus_range_;
  u32 over_range_;
};

}  // namespace limbench::rns
