// Constants derived from an odd modulus. The same functions run in the compiler when the modulus
// is bound at compile time, and on the host when it is bound at run time.
#pragma once

#include <algorithm>
#include <bit>

#include "limbench/limbs.cuh"

namespace limbench {

// 1 / odd mod 2^(bits of Word). Newton's iteration doubles the three bits that it starts with.
template <class Word>
LIMBENCH_ANYWHERE constexpr Word word_inverse(Word odd) {
  Word inverse = odd;
  for (unsigned bits = 3; bits < 8 * sizeof(Word); bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// 2^exponent mod p, for p > 1, by long division with 16 bits to a step. At the widest moduli,
// doubling bit by bit is more than a compiler will evaluate.
template <int N>
LIMBENCH_ANYWHERE constexpr Limbs<N> power_of_two(int exponent, const Limbs<N>& modulus) {
  using Wide = Limbs<N + 1>;
  const Wide p = modulus.template slice<N + 1>();
  int top = N - 1;
  while (p[top] == 0) --top;
  const int dropped = std::max(0, 32 * top - std::countl_zero(p[top]));
  const auto head = [&](const Wide& x) {
    return (u64{x[dropped / 32 + 1]} << 32 | x[dropped / 32]) >> dropped % 32;
  };

  Wide power{1};
  const auto shift_and_subtract = [&](int bits, i64 quotient) {
    i64 column = 0;
    for (int i = 0; i <= N; ++i) {
      column = (column >> 32) + (i64{power.limb[i]} << bits) - quotient * p.limb[i];
      power.limb[i] = static_cast<u32>(column);
    }
  };
  // The leading 32 bits of p give a quotient that is at most one too small, so power < 2p.
  for (; exponent > 0; exponent -= 16) {
    const int bits = std::min(exponent, 16);
    shift_and_subtract(bits, (head(power) << bits) / (head(p) + (dropped > 0)));
  }
  shift_and_subtract(0, power < p ? 0 : 1);
  return power.template slice<N>();
}

// What Montgomery's method needs for R = 2^(32N).
template <int N>
struct MontgomeryConstants {
  Limbs<N> p;
  Limbs<N> r_squared;  // R^2 mod p
  u32 minus_inverse;   // -1 / p mod 2^32

  LIMBENCH_ANYWHERE static constexpr MontgomeryConstants of(const Limbs<N>& p) {
    return {p, power_of_two(64 * N, p), 0 - word_inverse(p[0])};
  }
};

}  // namespace limbench
