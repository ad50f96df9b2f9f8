// The constants of the paper's 16-bit channels, as plain arrays that a kernel can be handed.
//
// Source:  Antão, Bajard and Sousa 2012, section 4.3. A and B are the two bases' products, the
//          paper's M and its M with a tilde; A_j and B_j lack channel j.
#pragma once

#include <cstdint>

#include "limbench/rns/constants.hpp"

namespace limbench::ladder {

inline constexpr int kChannelBits = 16;
inline constexpr u32 kChannelRadix = 1 << kChannelBits;

// A row of Table 6, and the number of multiplications in a block.
struct Setting {
  enum class Mu {
    recomputed,  // in each extension
    computed,    // once, into shared memory
    precomputed  // by the host, into constant memory
  };
  Mu mu;
  bool shared_constants;  // copied from constant memory at the start
  bool folds;             // Algorithm 2, in place of %
  rns::Exact extension;
  int per_block;
};

// Both factors of a Type II product are below 9u, where u = (n + 2) p bounds its result.
constexpr rns::Demands type2_demands(rns::Exact second) {
  return {.channel_bits = kChannelBits,
          .bajard = true,
          .second = second,
          .growth = 81,
          .extra_bits = kChannelBits};
}

// What one thread needs for its channel of each base. Thread n has Shenoy's channel as both, and
// keeps its residue where the others keep the second base's.
struct ThreadConstants {
  u32 first, second;  // the moduli
  u32 r, s, t;        // the merged constants of Table 5
  u32 correction;     // -B, which alpha multiplies; in thread n 1 / B, which gives alpha
  u32 cofactor, cofactor_inverse;  // B_i and 1 / B_i, modulo the second
};

template <int Count>
struct Constants {
  ThreadConstants thread[Count + 1];
  rns::Kawamura kawamura;

  template <int N>
  static Constants of(const rns::Bases<Count>& bases, const Limbs<N>& p) {
    Constants constants{{}, bases.kawamura};
    for (int i = 0; i < Count; ++i) {
      const auto first = rns::FirstChannel::of(bases, p, i);
      const auto second = rns::SecondChannel::of(bases, p, i);
      constants.thread[i] = {.first = first.modulus,
                             .second = second.modulus,
                             .r = first.r,
                             .s = second.s,
                             .t = second.t,
                             .correction = first.minus_b,
                             .cofactor = bases.second.cofactor_mod(i, second.modulus),
                             .cofactor_inverse = second.cofactor_inverse};
    }
    const auto extra = rns::ExtraChannel::of(bases, p);
    constants.thread[Count] = {.first = kChannelRadix,
                               .second = kChannelRadix,
                               .r = 0,
                               .s = extra.p % kChannelRadix,
                               .t = extra.a_inverse % kChannelRadix,
                               .correction = extra.b_inverse % kChannelRadix,
                               .cofactor = 1,
                               .cofactor_inverse = 1};
    return constants;
  }
};

enum Direction { kToSecond, kToFirst };

// The paper's mu: A_j modulo thread i's second modulus, and B_j modulo its first.
template <int Count>
struct MuTable {
  std::uint16_t entry[2][Count][Count + 1];  // [direction][j][i]

  static MuTable of(const rns::Bases<Count>& bases, const Constants<Count>& constants) {
    MuTable table{};
    for (int j = 0; j < Count; ++j) {
      for (int i = 0; i <= Count; ++i) {
        table.entry[kToSecond][j][i] = bases.first.cofactor_mod(j, constants.thread[i].second);
        table.entry[kToFirst][j][i] = bases.second.cofactor_mod(j, constants.thread[i].first);
      }
    }
    return table;
  }
};

}  // namespace limbench::ladder
