// Montgomery reduction for any odd modulus, in N rows of the product's own kind.
#pragma once

#include "limbench/modulus.cuh"

namespace limbench::schoolbook {

template <class Product>
struct Montgomery {
  static constexpr bool kMontgomery = true;

  // Only the low half takes part in the rows. Each then opens a fresh top limb, as a row of the
  // product does, and no carry has to climb through the high half.
  template <int N>
  LIMBENCH_DEVICE static Limbs<N> reduce(const Limbs<2 * N>& product,
                                         const MontgomeryConstants<N>& constants) {
    Limbs<2 * N> sum = product.template slice<N>().template slice<2 * N>();
#pragma unroll
    for (int i = 0; i < N; ++i) {
      Product::add_row(sum, i, constants.p, sum[i] * constants.minus_inverse);
      LIMBENCH_ASSERT(sum[i] == 0);
    }
    const Limbs<N> total = add_cc(sum.template slice<N>(N), product.template slice<N>(N));
    return subtract_once(total, ptx::addc(0, 0), constants.p);
  }
};

}  // namespace limbench::schoolbook
