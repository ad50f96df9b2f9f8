// Montgomery multiplication by coarsely integrated operand scanning, in one thread.
//
// Source:          Szerwinski and Güneysu 2008, Algorithm 1, whose line numbers appear below.
// Representation:  N 32-bit limbs, least significant first, times R = 2^(32N).
// Ranges:          takes [0, p), returns [0, p).
// Cost:            2N^2 + N multiplications and about 4N^2 additions, to multiply or to square.
// Deviations:      line 13 keeps its carry, and a final subtraction is added: the paper has
//                  neither. It keeps limbs in global memory, and adds them in 16-bit halves for
//                  want of a carry flag. Here they are in registers, but see kMaxUnrolledLimbs.
#pragma once

#include "limbench/positional.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::cios {

// The inner loops, (c, T[j]) <- a[j] multiplier + T[j] + c, on the low N limbs of the sum. Returns
// the last c. Each step has two additions, and each addition its own chain of carries.
template <int N>
LIMBENCH_DEVICE u32 add_row(Limbs<N + 1>& sum, const Limbs<N>& a, u32 multiplier) {
  Limbs<N + 1> row;
  u32 high = 0;
#pragma unroll
  for (int j = 0; j < N; ++j) {
    const u32 from_below = high;
    u32 low;
    ptx::mul_wide(low, high, a[j], multiplier);
    row[j] = ptx::add_link(j == 0, low, from_below);
  }
  row[N] = ptx::addc_cc(high, 0);
  ptx::assert_no_carry();
#pragma unroll
  for (int j = 0; j < N; ++j) sum[j] = ptx::add_link(j == 0, sum[j], row[j]);
  const u32 carry = ptx::addc_cc(row[N], 0);
  ptx::assert_no_carry();
  return carry;
}

// One trip of the outer loop: sum <- (sum + a multiplier + m p) / 2^32, for the m that makes that
// exact. A sum below a + p stays so, and its top limb is therefore 0 or 1.
template <int N>
LIMBENCH_DEVICE void multiply_and_reduce(Limbs<N + 1>& sum, const Limbs<N>& a, u32 multiplier,
                                         const MontgomeryConstants<N>& constants) {
  // Lines 3 to 7.
  const u32 product_carry = add_row(sum, a, multiplier);
  const u32 top = ptx::add_cc(sum[N], product_carry);
  const u32 overflow = ptx::addc(0, 0);

  // Lines 8 to 14.
  const u32 reduction_carry = add_row(sum, constants.p, sum[0] * constants.minus_inverse);
  LIMBENCH_ASSERT(sum[0] == 0);
  sum = sum.template slice<N + 1>(1);
  sum[N - 1] = ptx::add_cc(top, reduction_carry);
  sum[N] = ptx::addc(overflow, 0);
  LIMBENCH_ASSERT(sum[N] <= 1);
}

struct Method {
  static constexpr bool kMontgomery = true;

  // The outer loop is unrolled at curve sizes only, since its code grows as N^2. A rolled loop
  // reads its copy of b from local memory: one load for every 2N multiplications.
  static constexpr int kMaxUnrolledLimbs = 17;

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> mul(const Limbs<N>& a, Limbs<N> b,
                                      const MontgomeryConstants<N>& constants) {
    Limbs<N + 1> sum{};
#pragma unroll(N <= kMaxUnrolledLimbs ? N : 1)
    for (int i = 0; i < N; ++i) multiply_and_reduce(sum, a, b[i], constants);
    return subtract_once(sum.template slice<N>(), sum[N], constants.p);
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> sqr(const Limbs<N>& a, const MontgomeryConstants<N>& constants) {
    return mul(a, a, constants);
  }
};

template <class Config>
using Field = PositionalField<Config::kWords, Method>;

}  // namespace limbench::cios
