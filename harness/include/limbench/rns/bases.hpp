// Two RNS bases for a modulus.
//
// Pairwise coprime odd numbers are taken downwards from 2^channel_bits - 1 and dealt alternately,
// the second base first, so that its product B is the larger. One that shares a factor with the
// modulus is passed over. Everything here is constexpr, and for the host.
#pragma once

#include <numeric>
#include <string>

#include "limbench/rns/bounds.hpp"
#include "limbench/runtime/error.hpp"

namespace limbench::rns {

template <int Count>
struct Base {
  u32 modulus[Count];  // descending

  // The product of all channels, modulo m <= 2^32.
  constexpr u32 product_mod(u64 m) const { return cofactor_mod(Count, m); }

  // The product of all channels but one, modulo m <= 2^32.
  constexpr u32 cofactor_mod(int channel, u64 m) const {
    u64 product = 1;
    for (int i = 0; i < Count; ++i) product = i == channel ? product : product * modulus[i] % m;
    return static_cast<u32>(product);
  }

  // The product of the first `count` channels, modulo m <= 2^32: a weight of the mixed radix
  // system.
  constexpr u32 leading_product_mod(int count, u64 m) const {
    u64 product = 1;
    for (int i = 0; i < count; ++i) product = product * modulus[i] % m;
    return static_cast<u32>(product);
  }

  // What takes a residue to its xi, the coefficient of that cofactor in the CRT's sum.
  constexpr u32 cofactor_inverse(int channel) const {
    return inverse_mod(cofactor_mod(channel, modulus[channel]), modulus[channel]);
  }

  // The same products modulo 2^(32N), which are exact where they fit.
  template <int N>
  constexpr Limbs<N> product() const {
    return cofactor<N>(Count);
  }
  template <int N>
  constexpr Limbs<N> cofactor(int channel) const {
    Limbs<N> product{1};
    for (int i = 0; i < Count; ++i) product = i == channel ? product : times(product, modulus[i]);
    return product;
  }

  // x times the product, modulo p, for x < p. For the first base that is x's Montgomery form.
  template <int N>
  constexpr Limbs<N> times_product_mod(Limbs<N> x, const Limbs<N>& p) const {
    for (u32 m : modulus) x = times_mod(x, m, p);
    return x;
  }
};

template <int Count>
struct Bases {
  Base<Count> first, second;
  u32 largest_c;      // of the first base's last channel
  Kawamura kawamura;  // for the second base, if the demands name it
};

namespace detail {

// Fills `channels` with the next coprime numbers, up to `wanted` of them. Returns how many there
// are.
template <int N>
constexpr int extend_channels(u32* channels, int found, int wanted, int bits, const Limbs<N>& p) {
  const u64 radix = u64{1} << bits;
  for (u64 m = found ? channels[found - 1] - 2 : radix - 1; found < wanted && 2 * m > radix;
       m -= 2) {
    int i = 0;
    for (; i < found; ++i) {
      u32 a = static_cast<u32>(m), b = channels[i] - a;
      while (b != 0) {
        const u32 rest = a % b;
        a = b, b = rest;
      }
      if (a != 1) break;
    }
    if (i == found && std::gcd(u64{residue(p, m)}, m) == 1) channels[found++] = static_cast<u32>(m);
  }
  return found;
}

// The products that the bounds compare. Demands of up to eight factors fit.
template <int N>
using Range = Limbs<8 * N + 4>;

// Why 2n dealt channels, with products A and B, cannot serve p; or null, with `kawamura` set.
template <int N>
constexpr const char* broken_bound(const Demands& demands, const Limbs<N>& p, const u32* channels,
                                   int n, const Range<N>& a, const Range<N>& b,
                                   Kawamura& kawamura) {
  const int bits = demands.channel_bits;
  const u32 u = demands.result_multiple(n);
  const auto c_of = [&](u32 m) { return static_cast<u32>((u64{1} << bits) - m); };

  Range<N> needed{demands.growth};
  for (int i = 0; i < demands.elements; ++i) needed = times(needed, u);
  for (int i = 1; i < demands.elements + demands.plain_factors; ++i) needed = times(needed, p);
  const Range<N> result = times(p.template slice<8 * N + 4>(), u);
  if (!(needed < a && result < b)) return "their dynamic range is too small";

  if (demands.passes != 0 && product_passes(bits, c_of(channels[2 * n - 1])) > demands.passes) {
    return "the smallest channel needs more passes of reduction than the kernel makes";
  }
  // The first fold leaves at most (n + 1) c + 1 above the low word, and the second must fit a word.
  if (const u64 c = c_of(channels[2 * n - 1]);
      demands.sums_before_folding && ((n + 1) * c + 3) * c >= u64{1} << bits) {
    return "the smallest channel is too far from a power of two to fold a whole sum";
  }
  if (demands.second == Exact::shenoy && (u64{1} << demands.extra_bits) < static_cast<u64>(n)) {
    return "Shenoy's extra channel is smaller than the number of channels";
  }
  if (demands.second != Exact::kawamura) return nullptr;
  const int most = demands.kawamura_bits ? demands.kawamura_bits : bits / 2;
  for (int q = std::max(1, demands.kawamura_bits); q <= most; ++q) {
    kawamura = Kawamura::covering(q, bits, n, c_of(channels[2 * n - 2]));
    if (kawamura.offset >= 1u << q) continue;
    if (times(result, 1u << q) < times(b, (1u << q) - kawamura.offset)) return nullptr;
  }
  return "Kawamura's approximation errs by more than the range leaves room for";
}

[[noreturn]] inline void no_base_serves(int channels, int bits, const char* reason) {
  throw Error(LIMBENCH_UNSUPPORTED, "no two bases of " + std::to_string(channels) + " " +
                                        std::to_string(bits) +
                                        "-bit channels serve this modulus: " + reason);
}

}  // namespace detail

// What a kernel must know when it is compiled.
struct Shape {
  int channels;  // in each base
  u32 largest_c;
  Kawamura kawamura;
};

// The fewest channels that serve any modulus of Bits bits for which none is passed over. Other
// moduli get slightly smaller channels, so `bases_for` checks every bound again.
template <int Bits>
constexpr Shape shape_for(const Demands& demands) {
  constexpr int N = ceil_div(Bits, 32);
  Limbs<N> largest{};
  for (int i = 0; i < N; ++i) largest[i] = ~0u >> (i == N - 1 ? 32 * N - Bits : 0);
  const int bits = demands.channel_bits;
  const int fewest = (demands.elements + demands.plain_factors - 1) * Bits / bits;

  u32 channels[2 * 2 * 8 * N]{};
  detail::Range<N> a{1}, b{1};
  const char* reason = "there are too few coprime channels";
  int n = 1;
  for (; n <= 8 * N * 32 / bits; ++n) {
    if (detail::extend_channels(channels, 2 * n - 2, 2 * n, bits, Limbs<1>{1}) < 2 * n) break;
    b = times(b, channels[2 * n - 2]), a = times(a, channels[2 * n - 1]);
    Kawamura kawamura{};
    if (n > fewest &&
        !(reason = detail::broken_bound(demands, largest, channels, n, a, b, kawamura))) {
      return {n, static_cast<u32>((u64{1} << bits) - channels[2 * n - 1]), kawamura};
    }
  }
  detail::no_base_serves(n - 1, bits, reason);
}

// Bases of Count channels that meet the demands for the odd modulus p. If there are none it throws
// the reason, which in the compiler is an error.
template <int Count, int N>
constexpr Bases<Count> bases_for(const Demands& demands, const Limbs<N>& p) {
  const int bits = demands.channel_bits;
  u32 channels[2 * Count]{};
  if (detail::extend_channels(channels, 0, 2 * Count, bits, p) < 2 * Count) {
    detail::no_base_serves(Count, bits, "too few channels are coprime to it and to each other");
  }
  Bases<Count> bases{};
  for (int i = 0; i < Count; ++i) {
    bases.second.modulus[i] = channels[2 * i];
    bases.first.modulus[i] = channels[2 * i + 1];
  }
  bases.largest_c = static_cast<u32>((u64{1} << bits) - channels[2 * Count - 1]);

  constexpr int kWords = sizeof(detail::Range<N>) / sizeof(u32);
  static_assert(Count < 2 * kWords, "far more channels than any modulus of this width needs");
  const auto a = bases.first.template product<kWords>(),
             b = bases.second.template product<kWords>();
  if (const char* reason =
          detail::broken_bound(demands, p, channels, Count, a, b, bases.kawamura)) {
    detail::no_base_serves(Count, bits, reason);
  }
  return bases;
}

}  // namespace limbench::rns
