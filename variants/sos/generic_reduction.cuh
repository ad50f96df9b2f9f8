// The Montgomery product for any odd modulus. Its reduction takes N^2 + N multiplications.
#pragma once

#include "limbench/modulus.cuh"
#include "product.cuh"

namespace limbench::sos {

struct Generic : Product {
  static constexpr bool kMontgomery = true;

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> mul(const Limbs<N>& a, const Limbs<N>& b,
                                      const MontgomeryConstants<N>& constants) {
    return reduce(unmerged(a, b), constants);
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> sqr(const Limbs<N>& a, const MontgomeryConstants<N>& constants) {
    return reduce(Accumulators<2 * N>{{wide_sqr(a)}, {2 * N}}, constants);
  }

  // Takes [0, pR) to [0, p). The rows go into the product's own accumulators, which are merged
  // once, at the end. A carry that leaves a chain is set aside until then, so that none has to
  // climb through the high half.
  template <int N>
  LIMBENCH_DEVICE static Limbs<N> reduce(Accumulators<2 * N> sum,
                                         const MontgomeryConstants<N>& constants) {
    Limbs<N + 1> carries{};  // from limb N up
#pragma unroll
    for (int i = 0; i < N; ++i) {
      // Gather limb i. Its carry rides the flag into the row, which is gECC's predicate register.
      u32& lowest = sum.by_parity[i % 2][i];
      if (i > 0) lowest = ptx::add_cc(lowest, sum.by_parity[1 - i % 2][i]);
      const u32 multiplier = lowest * constants.minus_inverse;
#pragma unroll
      for (int start = 1; start >= 0; --start) {
        if (sum.add_chain(constants.p, start, multiplier, i, start == 1 && i > 0)) {
          u32& carry = carries[i + (N - start) % 2];
          carry = ptx::addc(carry, 0);
        }
      }
      LIMBENCH_ASSERT(lowest == 0);
    }
    const Limbs<N> merged = sum.template merge_cc<N>(N);
    const u32 top = ptx::addc(carries[N], 0);
    const Limbs<N> total = add_cc(merged, carries.template slice<N>());
    return subtract_once(total, ptx::addc(top, 0), constants.p);
  }
};

}  // namespace limbench::sos
