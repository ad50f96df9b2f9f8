// The paper's Algorithms 1 and 2, with their line numbers. Where they clear the flag, a chain here
// starts with an instruction that does not read it.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::madc {

struct Product {
  // Algorithm 1, lines 3 to 13. Adds a * multiplier * 2^(32 row) to a sum that ends below limb
  // row + N: all the low halves in one chain, then all the high halves in another.
  template <int N>
  LIMBENCH_DEVICE static void add_row(Limbs<2 * N>& sum, int row, const Limbs<N>& a, u32 multiplier,
                                      bool sum_is_zero = false) {
    LIMBENCH_ASSERT(sum[row + N] == 0);
#pragma unroll
    for (int j = 0; j < N; ++j) {
      sum[row + j] = ptx::mad_lo_link(j == 0, a[j], multiplier, sum[row + j]);
    }
    if (sum_is_zero) {
      ptx::assert_no_carry();
    } else {
      sum[row + N] = ptx::addc(0, 0);
    }
#pragma unroll
    for (int j = 0; j < N; ++j) {
      sum[row + j + 1] = ptx::mad_hi_link(j == 0, a[j], multiplier, sum[row + j + 1]);
    }
    ptx::assert_no_carry();
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_mul(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> product{};
#pragma unroll
    for (int i = 0; i < N; ++i) add_row(product, i, a, b[i], i == 0);
    return product;
  }

  // Algorithm 2.
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_sqr(const Limbs<N>& a) {
    Limbs<2 * N> square = triangle(a);

    // Lines 26 to 29.
#pragma unroll
    for (int i = 1; i < 2 * N; ++i) square[i] = ptx::add_link(i == 1, square[i], square[i]);
    ptx::assert_no_carry();

    // Lines 30 to 34.
#pragma unroll
    for (int i = 0; i < N; ++i) {
      ptx::mad_wide_link(i == 0, square[2 * i], square[2 * i + 1], a[i], a[i]);
    }
    ptx::assert_no_carry();
    return square;
  }

 private:
  // The products above the diagonal, flattened into rows as in Figure 2. Each row ends with a high
  // half, at most 2^32 - 2, on a limb that is still zero, so it cannot carry out.
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> triangle(const Limbs<N>& a) {
    Limbs<2 * N> sum{};
#pragma unroll
    for (int i = 0; i < (N - 1) / 2; ++i) {
      // Lines 3 to 9.
#pragma unroll
      for (int j = i + 1; j < N - i - 1; ++j) {
        sum[i + j] = ptx::mad_lo_link(j == i + 1, a[j], a[i], sum[i + j]);
      }
#pragma unroll
      for (int k = 0; k <= i; ++k) {
        ptx::mad_wide_link(false, sum[N + 2 * k - 1], sum[N + 2 * k], a[N - 1 - i + k], a[i + k]);
      }
      ptx::assert_no_carry();

      // Lines 10 to 17.
#pragma unroll
      for (int j = i + 1; j < N - i - 1; ++j) {
        sum[i + j + 1] = ptx::mad_hi_link(j == i + 1, a[j], a[i], sum[i + j + 1]);
      }
#pragma unroll
      for (int k = 0; k <= i; ++k) {
        ptx::mad_wide_link(false, sum[N + 2 * k], sum[N + 2 * k + 1], a[N - 1 - i + k],
                           a[i + k + 1]);
      }
      ptx::assert_no_carry();
    }

    // Lines 19 to 25.
    if constexpr (N % 2 == 0) {
#pragma unroll
      for (int k = 0; k < N / 2; ++k) {
        ptx::mad_wide_link(k == 0, sum[N + 2 * k - 1], sum[N + 2 * k], a[N / 2 + k],
                           a[N / 2 + k - 1]);
      }
      ptx::assert_no_carry();
    }
    return sum;
  }
};

}  // namespace limbench::madc
