// Montgomery reduction for any odd modulus, in N^2 + N multiplications.
#pragma once

#include "accumulators.cuh"
#include "limbench/modulus.cuh"
#include "limbench/ptx/predicated.cuh"

namespace limbench::sos {

struct GenericReduction {
  static constexpr bool kMontgomery = true;

  // The subtractive form, (T - M p) / R with M = T / p mod R. It lies in (-p, p), so its sign says
  // whether to add p, and no comparison is needed.
  //
  // Rows can only add. They are added to the complement of T's low half, R - 1 - T_low, until that
  // is all ones; what stands above it is then (M p - T_low) / R. After row i the sum is below
  // 2^(32(N + i + 1)) even for p close to R, so no carry has to climb through a high half.
  template <int N>
  LIMBENCH_DEVICE static Limbs<N> reduce(const Limbs<2 * N>& product,
                                         const MontgomeryConstants<N>& constants) {
    Accumulators<2 * N> sum;
#pragma unroll
    for (int i = 0; i < N; ++i) sum.by_parity[0][i] = ~product[i];
    sum.used[0] = N;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      // Gather limb i. Its carry rides the flag into the row, which is gECC's predicate register.
      u32& lowest = sum.by_parity[i % 2][i];
      if (i > 0) lowest = ptx::add_cc(lowest, sum.by_parity[1 - i % 2][i]);
      const u32 multiplier = lowest * constants.minus_inverse + constants.minus_inverse;
      sum.add_row(constants.p, 0, multiplier, i, i > 0);
      LIMBENCH_ASSERT(lowest == 0xffffffff);
    }
    const Limbs<N> quotient = sum.template merge_cc<N>(N);
    ptx::assert_no_carry();

    Limbs<N> result = sub_cc(product.template slice<N>(N), quotient);
    const bool negative = ptx::subc(0, 0) != 0;
#pragma unroll
    for (int i = 0; i < N; ++i) ptx::add_link_if(negative, i == 0, result[i], constants.p[i]);
    return result;
  }
};

}  // namespace limbench::sos
