// Arithmetic modulo one 16-bit channel, m = 2^16 - c. Results are in [0, m), and so are the
// operands of add and sub.
//
// Source:  Antão, Bajard and Sousa 2012, section 4.3 and Algorithm 2.
#pragma once

#include <algorithm>

#include "constants.hpp"

namespace limbench::ladder {

// One thread's share of a number: a residue in each base.
struct Residues {
  u32 first, second;

  friend LIMBENCH_DEVICE Residues select(bool condition, const Residues& a, const Residues& b) {
    return {condition ? a.first : b.first, condition ? a.second : b.second};
  }
};

// With no passes it divides, as the first versions do. Otherwise Algorithm 2 folds that often.
template <int Passes>
struct Channel {
  u32 m;

  // a b + addend, for any three of 16 bits, since one may be another channel's. That fits a word.
  LIMBENCH_DEVICE u32 mul(u32 a, u32 b, u32 addend = 0) const {
    LIMBENCH_ASSERT((a | b | addend) < kChannelRadix);
    u32 z = a * b + addend;
#pragma unroll
    for (int pass = 0; pass < Passes; ++pass) {
      z = (kChannelRadix - m) * (z >> kChannelBits) + z % kChannelRadix;
    }
    return Passes == 0 ? z % m : least(z, z - m);
  }

  LIMBENCH_DEVICE u32 add(u32 a, u32 b) const {
    return Passes == 0 ? (a + b) % m : least(a + b, a + b - m);
  }

  LIMBENCH_DEVICE u32 sub(u32 a, u32 b) const {
    return Passes == 0 ? (a + m - b) % m : least(a - b, a - b + m);
  }

 private:
  // Of two candidates m apart, one is the residue, and the other is larger or has wrapped.
  LIMBENCH_DEVICE u32 least(u32 one, u32 other) const {
    LIMBENCH_ASSERT(std::min(one, other) < m);
    return std::min(one, other);
  }
};

}  // namespace limbench::ladder
