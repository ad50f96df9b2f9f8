// Bajard's extension: the sum of the Chinese remainder theorem, left uncorrected.
//
// Source:  Szerwinski and Güneysu 2008, equation 7 without its alpha.
// Ranges:  takes any x below the source's product A, and gives x + alpha A with 0 <= alpha < n.
// Cost:    n shuffles, and n multiplications in each channel.
#pragma once

#include "weights.cuh"

namespace limbench::rns {

template <class C>
class BajardExtension {
 public:
  static constexpr Weighting kWeighting = Weighting::crt;

  LIMBENCH_DEVICE explicit BajardExtension(const Route<C::kCount>& route)
      : cofactors_(kWeighting, route.source, C(route.target), C::own(route.factor)) {}

  LIMBENCH_DEVICE void extend(const typename C::Residues& xi, typename C::Sums& sums) const {
    C::template broadcast<Weights<C>::kUnroll>(
        xi, [&](int i, u32 coefficient) { C::accumulate(sums, coefficient, cofactors_[i]); });
  }

 private:
  Weights<C> cofactors_;
};

}  // namespace limbench::rns
