// Szabó and Tanaka's extension, through the digits of a mixed radix system.
//
// Source:      Szerwinski and Güneysu 2008, equations 3 to 5.
// Ranges:      exact for any x below the source's product.
// Cost:        n steps, each of which waits for the last one's reduction and shuffle; up to 2n
//              multiplications in each channel.
// Deviations:  equations 4 and 5 are multiplied out, so that a channel reduces once and not after
//              every term. That takes the tables that the paper avoids.
#pragma once

#include "weights.cuh"

namespace limbench::rns {

template <class C>
class MrsExtension {
 public:
  static constexpr Weighting kWeighting = Weighting::mixed_radix;

  LIMBENCH_DEVICE explicit MrsExtension(const Route<C::kCount>& route)
      : source_(route.source),
        removed_(kWeighting, route.source, source_, source_.sub({}, C::own(route.over_weight))),
        added_(kWeighting, route.source, C(route.target), C::own(route.factor)) {}

  // Digit i is what remains of x without the lower digits, over weight i, in channel i.
  LIMBENCH_DEVICE void extend(const typename C::Residues& scaled, typename C::Sums& sums) const {
    auto rest = C::products(scaled, C::all(1));
    C::template in_order<Weights<C>::kUnroll>([&](int i, int slot, int lane) {
      const u32 digit = C::Group::from(lane, source_[slot].reduce(rest.slot[slot]));
      if (i + 1 < C::kCount) C::accumulate(rest, digit, removed_[i], slot);
      C::accumulate(sums, digit, added_[i]);
    });
  }

 private:
  C source_;
  Weights<C> removed_, added_;
};

}  // namespace limbench::rns
