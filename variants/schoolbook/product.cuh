// The product and the square. A row is plain C++: its instructions are the compiler's choice.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::schoolbook {

// (carry, limb) <- a b + limb + carry, which is at most 2^64 - 1.
LIMBENCH_DEVICE void multiply_add(u32& carry, u32& limb, u32 a, u32 b) {
  const u64 sum = u64{a} * b + limb + carry;
  limb = static_cast<u32>(sum);
  carry = static_cast<u32>(sum >> 32);
}

struct Product {
  // Adds a[first..] * multiplier * 2^(32 row) to a sum that ends below limb row + N.
  template <int N>
  LIMBENCH_DEVICE static void add_row(Limbs<2 * N>& sum, int row, const Limbs<N>& a, u32 multiplier,
                                      int first = 0) {
    LIMBENCH_ASSERT(sum[row + N] == 0);
    u32 carry = 0;
#pragma unroll
    for (int j = 0; j < N; ++j) {
      if (j >= first) multiply_add(carry, sum[row + j], a[j], multiplier);
    }
    sum[row + N] = carry;
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_mul(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> product{};
#pragma unroll
    for (int i = 0; i < N; ++i) add_row(product, i, a, b[i]);
    return product;
  }

  // Twice the rows above the diagonal, plus the diagonal.
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_sqr(const Limbs<N>& a) {
    Limbs<2 * N> triangle{}, diagonal;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      add_row(triangle, i, a, a[i], i + 1);
      ptx::mul_wide(diagonal[2 * i], diagonal[2 * i + 1], a[i], a[i]);
    }
    const Limbs<2 * N> doubled = add_cc(triangle, triangle);
    ptx::assert_no_carry();
    const Limbs<2 * N> square = add_cc(doubled, diagonal);
    ptx::assert_no_carry();
    return square;
  }
};

}  // namespace limbench::schoolbook
