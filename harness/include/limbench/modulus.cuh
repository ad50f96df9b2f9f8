// Constants derived from an odd modulus. The same functions run in the compiler when the modulus
// is bound at compile time, and on the host when it is bound at run time.
#pragma once

#include "limbench/limbs.cuh"

namespace limbench {

// 1 / odd mod 2^(bits of Word). Newton's iteration doubles the three bits that it starts with.
template <class Word>
LIMBENCH_ANYWHERE constexpr Word word_inverse(Word odd) {
  Word inverse = odd;
  for (unsigned bits = 3; bits < 8 * sizeof(Word); bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// 2^exponent mod p, for p > 1, by doubling.
template <int N>
LIMBENCH_ANYWHERE constexpr Limbs<N> power_of_two(int exponent, const Limbs<N>& p) {
  Limbs<N> power{1};
  for (int step = 0; step < exponent; ++step) {
    Limbs<N> reduced{};
    u32 carry = 0;
    i64 borrow = 0;
    for (int i = 0; i < N; ++i) {
      const u32 doubled = power.limb[i] << 1 | carry;
      carry = power.limb[i] >> 31;
      power.limb[i] = doubled;
      borrow = i64{doubled} - p.limb[i] + (borrow >> 32);
      reduced.limb[i] = static_cast<u32>(borrow);
    }
    if (carry != 0 || borrow >= 0) power = reduced;
  }
  return power;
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
