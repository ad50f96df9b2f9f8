// Reduction modulo a generalised Mersenne prime, by additions alone and without a branch.
//
// Write p = t^N + d[N-1] t^(N-1) + ... + d[0] for t = 2^32, with each digit d[j] in {-1, 0, 1}.
// The usual table of column sums, such as Szerwinski and Güneysu's Algorithm 3 for P-224, is the
// remainder of the product as a polynomial in t. Long division gives the same columns from the
// digits alone, and computes only once the sums that the table repeats.
//
// With w nonzero digits that takes (N + 1) w + N additions of 64 bits, and N of 32 bits. For the
// SM2 prime w = 4, which makes 96 word additions; Zheng et al. count about 110 in theirs.
#pragma once

#include "limbench/modulus.cuh"

namespace limbench::schoolbook {

// The digits d of a modulus, each in [-2^31, 2^31), and its coefficient of t^N.
template <int N>
struct SignedDigits {
  i32 digit[N]{};
  u32 leading = 0;

  LIMBENCH_ANYWHERE constexpr explicit SignedDigits(const Limbs<N>& p) {
    for (int j = 0; j < N; ++j) {
      const i64 value = i64{p[j]} + leading;
      digit[j] = static_cast<i32>(value);
      leading = static_cast<u32>((value - digit[j]) >> 32);
    }
  }

  LIMBENCH_ANYWHERE constexpr bool generalised_mersenne() const {
    for (const i32 d : digit) {
      if (d < -1 || d > 1) return false;
    }
    return leading == 1;
  }
};

template <class Config>
class Solinas {
  static constexpr int N = Config::kWords;
  static_assert(SignedDigits(Config::modulus()).generalised_mersenne());
  // A step of the division at most doubles the largest column, so all stay within 2^(32 + N).
  static_assert(N <= 24);

 public:
  static constexpr bool kMontgomery = false;

  // Takes any 2N limbs.
  LIMBENCH_DEVICE static Limbs<N> reduce(const Limbs<2 * N>& product,
                                         const MontgomeryConstants<N>& constants) {
    i64 columns[2 * N];
#pragma unroll
    for (int i = 0; i < 2 * N; ++i) columns[i] = product[i];
#pragma unroll
    for (int i = N - 1; i >= 0; --i) subtract_digits(columns + i, columns[i + N]);

    // The top column alone gives the nearest multiple of p, to within 2^(N - 29) p. That leaves a
    // value in (-p, p) before any carry has moved, so one pass of carries is enough.
    const i64 quotient = (columns[N - 1] + (i64{1} << 31)) >> 32;
    subtract_digits(columns, quotient);

    Limbs<N> remainder;
    i64 carry = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      carry += columns[i];
      remainder[i] = static_cast<u32>(carry);
      carry >>= 32;
    }
    const u32 negative = static_cast<u32>(carry - quotient);
    LIMBENCH_ASSERT(carry == quotient || carry == quotient - 1);

    Limbs<N> correction;
#pragma unroll
    for (int i = 0; i < N; ++i) correction[i] = constants.p[i] & negative;
    const Limbs<N> result = add_cc(remainder, correction);
    LIMBENCH_ASSERT(ptx::addc(negative, 0) == 0);
    return result;
  }

 private:
  // Subtracts multiple * (p - t^N) from N columns. The caller accounts for the leading term.
  LIMBENCH_DEVICE static void subtract_digits(i64* columns, i64 multiple) {
    constexpr SignedDigits kDigits(Config::modulus());
#pragma unroll
    for (int j = 0; j < N; ++j) columns[j] -= kDigits.digit[j] * multiple;
  }
};

}  // namespace limbench::schoolbook
