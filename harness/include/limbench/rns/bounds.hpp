// What an RNS Montgomery reduction asks of its two bases, and the bounds that make it exact.
//
// Source:  Szerwinski and Güneysu 2008, sections 4.2 to 4.4; Antão, Bajard and Sousa 2012,
//          sections 3 and 4.3.
//
// The reduction takes t to w = (t + f p) / A, where A is the first base's product and f is -t / p
// mod A as the first extension delivers it: below A, or below nA if that is Bajard's. So for
// t < A p, w < u p, with u = 2 or n + 2. The second extension must then be exact for w.
#pragma once

#include <algorithm>

#include "limbench/rns/integers.hpp"

namespace limbench::rns {

enum class Exact { mrs, shenoy, kawamura };

struct Demands {
  int channel_bits;  // 16 or 32: each channel is 2^channel_bits - c
  bool bajard;       // whether the first extension may leave an offset
  Exact second;

  // Every t is below growth * (u p)^elements * p^plain_factors.
  u32 growth = 1;
  int elements = 2;
  int plain_factors = 0;

  // The folds that the kernel gives a product of two residues. Zero if it divides instead.
  int passes = 0;
  // Whether two folds must also serve a sum of n + 1 products, in three words.
  bool sums_before_folding = false;
  // Shenoy's extra channel is 2^extra_bits.
  int extra_bits = 32;
  // Kawamura's q, the leading bits that are summed. Zero chooses the fewest that are exact.
  int kawamura_bits = 0;

  constexpr u32 result_multiple(int channels) const { return bajard ? channels + 2 : 2; }
};

// How often z <- c * (z >> bits) + (z mod 2^bits) must run to bring every z <= largest below
// 2 (2^bits - c), from where one subtraction finishes. That is Antão's Algorithm 2.
constexpr int passes_needed(int bits, u32 c, u64 largest) {
  const u64 radix = u64{1} << bits;
  int passes = 0;
  for (; largest >= 2 * (radix - c); ++passes) {
    const u64 high = largest >> bits;
    const u64 folded = std::max(c * high + largest % radix, c * (high - 1) + radix - 1);
    if (folded >= largest) return 64;  // no number of passes is enough
    largest = folded;
  }
  return passes;
}

// The same for a product of two residues.
constexpr int product_passes(int bits, u32 c) {
  const u64 largest_residue = (u64{1} << bits) - c - 1;
  return passes_needed(bits, c, largest_residue * largest_residue);
}

// alpha = (offset + the sum of the leading `bits` bits of each xi) >> bits.
struct Kawamura {
  int bits;    // q
  u32 offset;  // Phi

  // The least offset that covers n (epsilon + delta), the error of dividing by 2^channel_bits
  // instead of by each modulus, and of dropping the other bits: Antão's equation 20, rounded up.
  // It is then exact for values below (1 - offset / 2^bits) times the base's product.
  static constexpr Kawamura covering(int bits, int channel_bits, int channels, u32 largest_c) {
    const u64 smallest = (u64{1} << channel_bits) - largest_c;
    const u64 error = channels * (largest_c + (u64{1} << (channel_bits - bits)) - 1);
    return {bits, static_cast<u32>(ceil_div(error << bits, smallest))};
  }
};

}  // namespace limbench::rns
