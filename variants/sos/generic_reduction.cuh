// Montgomery reduction for any odd modulus, in N^2 + N multiplications.
#pragma once

#include "accumulators.cuh"
#include "limbench/modulus.cuh"

namespace limbench::sos {

struct GenericReduction {
  static constexpr bool kMontgomery = true;

  // Only the low half takes part in the rows. After row i the sum is below 2^(32(N + i + 1))
  // even for p close to R, so no carry has to climb through the high half.
  template <int N>
  LIMBENCH_DEVICE static Limbs<N> reduce(const Limbs<2 * N>& product,
                                         const MontgomeryConstants<N>& constants) {
    Accumulators<2 * N> sum;
    product.template slice<N>().write(sum.by_parity[0].limb);
    sum.used[0] = N;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      // Gather limb i. Its carry rides the flag into the row, which is gECC's predicate register.
      u32& lowest = sum.by_parity[i % 2][i];
      if (i > 0) lowest = ptx::add_cc(lowest, sum.by_parity[1 - i % 2][i]);
      sum.add_row(constants.p, 0, lowest * constants.minus_inverse, i, i > 0);
      LIMBENCH_ASSERT(lowest == 0);
    }
    const Limbs<N> quotient = sum.template merge_cc<N>(N);
    ptx::assert_no_carry();
    const Limbs<N> total = add_cc(quotient, product.template slice<N>(N));
    return subtract_once(total, ptx::addc(0, 0), constants.p);
  }
};

}  // namespace limbench::sos
