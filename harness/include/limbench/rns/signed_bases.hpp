// Bases whose residues are signed words that are never fully reduced, and the bounds on them.
//
// A channel is reduced by Montgomery's method in one word, which takes t to within |t| / 2^32 of
// half the modulus. Constants are centred. So a channel some bits narrower than a word needs no
// conditional subtraction and no carry: sums of residues fit a word, and sums of products two.
//
// The channels are primes that are 3 modulo 4, so that one of v and -v has a square root.
#pragma once

#include <bit>

#include "limbench/rns/bases.hpp"

namespace limbench::rns {

// For reducing a sum of products of two elements, whose coefficients' magnitudes add up to
// `weight` at most. The first extension is Bajard's. A residue of the second base is at most
// 2^channel_bits in magnitude, and the other bounds are in that unit.
struct SignedShape {
  // A combination of up to seven residues then fits a signed word.
  static constexpr int kWidestChannel = 28;

  int channel_bits, channels, weight;

  constexpr double headroom() const { return 1 << (32 - channel_bits); }
  constexpr double reduced_product(double factor) const {
    return 0.5 + weight * factor * factor / headroom();
  }
  constexpr double reduced_row(double sum_of_factors) const {
    return 0.5 + sum_of_factors / 2 / headroom();
  }

  // The second extension sums a product for each channel, and a far smaller one for alpha.
  constexpr double first_residue() const { return reduced_row(channels + 1); }
  constexpr double xi() const { return reduced_product(first_residue()); }
  // Whether the first extension, with the product that joins it, keeps the unit.
  constexpr bool closed() const {
    return first_residue() <= 1 && reduced_row(channels * xi() + reduced_product(1)) <= 1;
  }

  // u, where every element lies in (-u p, u p). The extended quotient gives n xi, the product less
  // than one, and rounding up and the moduli's shortfall from 2^channel_bits another one each.
  constexpr u32 result_multiple() const { return static_cast<u32>(channels * xi()) + 3; }
  // Both bases' products must exceed this many times p.
  constexpr u32 range_multiple() const { return weight * result_multiple() * result_multiple(); }

  // The widest channels that keep their bounds, and the fewest of those, for a p of `bits` bits.
  static constexpr SignedShape serving(int bits, int weight) {
    for (SignedShape shape{kWidestChannel, 1, weight};;
         shape = {shape.channel_bits - 1, 1, weight}) {
      while (shape.channels * shape.channel_bits <=
                 bits + int(std::bit_width(shape.range_multiple())) &&
             shape.closed()) {
        ++shape.channels;
      }
      if (shape.closed()) return shape;
    }
  }
};

// The residue of least magnitude.
constexpr i32 centred(u32 residue, u32 m) {
  return static_cast<i32>(residue > m / 2 ? residue - m : residue);
}

// A square root of v or else of -v, modulo a prime that is 3 modulo 4.
constexpr u32 root_up_to_sign(u32 v, u32 m) {
  u32 root = 1;
  for (u32 exponent = (m + 1) / 4; exponent != 0; exponent /= 2, v = mul_mod(v, v, m)) {
    if (exponent % 2 == 1) root = mul_mod(root, v, m);
  }
  return root;
}

// The largest such primes that do not divide p, dealt as `bases_for` deals its channels.
template <SignedShape kShape, int N>
Bases<kShape.channels> signed_bases_for(const Limbs<N>& p) {
  constexpr int kCount = kShape.channels;
  constexpr u32 kRadix = u32{1} << kShape.channel_bits;
  u32 m = kRadix + 3;
  const auto next = [&] {
    for (bool usable = false; !usable;) {
      m -= 4;
      usable = residue(p, m) != 0;
      for (u32 divisor = 3; usable && divisor * divisor <= m; divisor += 2) usable = m % divisor;
    }
    return m;
  };
  Bases<kCount> bases{};
  for (int i = 0; i < kCount; ++i) {
    bases.second.modulus[i] = next();
    bases.first.modulus[i] = next();
  }
  bases.largest_c = kRadix - m;

  const auto refuse_unless = [](bool bound, const char* reason) {
    if (!bound) detail::no_base_serves(kCount, kShape.channel_bits, reason);
  };
  refuse_unless(times(p.template slice<N + kCount>(), kShape.range_multiple()) <
                    bases.first.template product<N + kCount>(),
                "their dynamic range is too small");
  // Dividing each xi by 2^channel_bits for its modulus then errs by less than 1/16 in all.
  refuse_unless(u64{16} * kCount * bases.largest_c < m, "they lie too far below a power of two");
  return bases;
}

}  // namespace limbench::rns
