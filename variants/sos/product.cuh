// The product and the square, in N^2 and N(N + 1) / 2 wide multiplications.
#pragma once

#include "accumulators.cuh"

namespace limbench::sos {

struct Product {
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_mul(const Limbs<N>& a, const Limbs<N>& b) {
    Accumulators<2 * N> sum;
#pragma unroll
    for (int i = 0; i < N; ++i) sum.add_row(a, 0, b[i], i);

    // The odd accumulator starts at limb 1.
    Limbs<2 * N> product{sum.by_parity[0][0]};
    sum.template merge_cc<2 * N - 1>(1).write(product.limb + 1);
    ptx::assert_no_carry();
    return product;
  }

  // Twice the products above the diagonal, plus the diagonal, whose squares do not overlap.
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_sqr(const Limbs<N>& a) {
    Limbs<2 * N> square{};
    if constexpr (N > 1) {
      Accumulators<2 * N> sum;
#pragma unroll
      for (int i = 0; i < N - 1; ++i) sum.add_row(a, i + 1, a[i], i);

      // The triangle spans limbs 1 to 2N - 2, and its even accumulator starts at limb 2.
      Limbs<2 * N - 2> triangle{sum.by_parity[1][1]};
      sum.template merge_cc<2 * N - 3>(2).write(triangle.limb + 1);
      ptx::assert_no_carry();
      add_cc(triangle, triangle).write(square.limb + 1);
      square[2 * N - 1] = ptx::addc(0, 0);
    }
#pragma unroll
    for (int i = 0; i < N; ++i) {
      ptx::mad_wide_link(i == 0, square[2 * i], square[2 * i + 1], a[i], a[i]);
    }
    ptx::assert_no_carry();
    return square;
  }
};

}  // namespace limbench::sos
