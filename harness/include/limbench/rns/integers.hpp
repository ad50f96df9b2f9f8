// The little integer arithmetic that bases and their constants need. It runs on the host or in the
// compiler, once for each modulus, so it is written to be plain.
#pragma once

#include <utility>

#include "limbench/limbs.cuh"

namespace limbench::rns {

// A modulus for the functions below, which take any up to this one. Residues modulo it are
// residues modulo every smaller power of two, so they serve Shenoy's extra channel at any width.
inline constexpr u64 kWordModulus = u64{1} << 32;

constexpr u32 mul_mod(u32 a, u32 b, u64 m) { return static_cast<u32>(u64{a} * b % m); }
constexpr u32 negate_mod(u32 a, u64 m) { return static_cast<u32>((m - a % m) % m); }

// 1 / x mod m, for x coprime to m, by Euclid's algorithm.
constexpr u32 inverse_mod(u32 x, u64 m) {
  i64 remainder = static_cast<i64>(m), next = x, factor = 0, next_factor = 1;
  while (next != 0) {
    const i64 quotient = remainder / next;
    remainder = std::exchange(next, remainder - quotient * next);
    factor = std::exchange(next_factor, factor - quotient * next_factor);
  }
  return static_cast<u32>(factor < 0 ? factor + static_cast<i64>(m) : factor);
}

template <int N>
constexpr u32 residue(const Limbs<N>& x, u64 m) {
  u64 rest = 0;
  for (int i = N - 1; i >= 0; --i) rest = (rest << 32 | x.limb[i]) % m;
  return static_cast<u32>(rest);
}

// x * factor mod 2^(32N).
template <int N>
LIMBENCH_ANYWHERE constexpr Limbs<N> times(Limbs<N> x, u32 factor) {
  u64 column = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    column = (column >> 32) + u64{x.limb[i]} * factor;
    x.limb[i] = static_cast<u32>(column);
  }
  return x;
}

// x * y mod 2^(32N).
template <int N, int M>
constexpr Limbs<N> times(const Limbs<N>& x, const Limbs<M>& y) {
  Limbs<N> product{};
  for (int j = 0; j < M; ++j) {
    u64 column = 0;
    for (int i = j; i < N; ++i) {
      column = (column >> 32) + u64{x.limb[i - j]} * y.limb[j] + product.limb[i];
      product.limb[i] = static_cast<u32>(column);
    }
  }
  return product;
}

// x * factor mod p, for x < p, by doubling and adding.
template <int N>
constexpr Limbs<N> times_mod(const Limbs<N>& x, u32 factor, const Limbs<N>& p) {
  const Limbs<N + 1> wide_p = p.template slice<N + 1>(), wide_x = x.template slice<N + 1>();
  Limbs<N + 1> sum{};
  const auto combine = [&](int of_sum, int of_other, const Limbs<N + 1>& other) {
    i64 column = 0;
    for (int i = 0; i <= N; ++i) {
      column = (column >> 32) + i64{sum.limb[i]} * of_sum + i64{other.limb[i]} * of_other;
      sum.limb[i] = static_cast<u32>(column);
    }
  };
  for (int bit = 31; bit >= 0; --bit) {
    if (factor >> bit == 0) continue;
    combine(2, factor >> bit & 1, wide_x);
    while (!(sum < wide_p)) combine(1, -1, wide_p);
  }
  return sum.template slice<N>();
}

}  // namespace limbench::rns
