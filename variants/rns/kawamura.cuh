// Kawamura's extension: the leading bits of the coefficients tell how far the CRT's sum overshoots.
//
// Source:      Szerwinski and Güneysu 2008, equation 10.
// Ranges:      exact for x below (1 - offset / 2^bits) times the source's product.
// Cost:        Bajard's, and log2(lanes) shuffles that run beside it.
// Deviations:  all lanes add up the leading bits together, where the paper has one thread do it.
#pragma once

#include "bajard.cuh"

namespace limbench::rns {

template <class C>
class KawamuraExtension {
 public:
  static constexpr Weighting kWeighting = Weighting::crt;

  LIMBENCH_DEVICE explicit KawamuraExtension(const Route<C::kCount>& route)
      : uncorrected_(route), minus_range_(C::own(route.minus_range)), rule_(route.kawamura) {}

  LIMBENCH_DEVICE void extend(const typename C::Residues& xi, typename C::Sums& sums) const {
    u32 leading = 0;
#pragma unroll
    for (int slot = 0; slot < C::kSlots; ++slot) {
      leading += C::channel_in(slot) < C::kCount ? xi[slot] >> (32 - rule_.bits) : 0;
    }
#pragma unroll
    for (int distance = 1; distance < C::kLanes; distance *= 2) {
      leading += C::Group::from(C::Group::index() ^ distance, leading);
    }
    const u32 alpha = (leading + rule_.offset) >> rule_.bits;
    LIMBENCH_ASSERT(alpha < C::kCount);
    uncorrected_.extend(xi, sums);
    C::accumulate(sums, alpha, minus_range_);
  }

 private:
  BajardExtension<C> uncorrected_;
  typename C::Residues minus_range_;
  Kawamura rule_;
};

}  // namespace limbench::rns
