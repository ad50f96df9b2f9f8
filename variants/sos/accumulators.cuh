// The even and odd accumulators of gECC's Figures 7 and 8.
//
// One IMAD.WIDE adds a 64-bit product to an aligned pair of registers, with a carry in and out.
// Products of neighbouring limbs overlap by a word, so no one array can hold them all in aligned
// pairs. Two can: a product at limb position k goes to the accumulator of k's parity, and a row
// becomes two carry chains with no move and no extra multiplication.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::sos {

// The sum of two numbers of Size limbs. Every condition below is decided at compile time.
template <int Size>
struct Accumulators {
  Limbs<Size> by_parity[2]{};
  int used[2]{};  // the limbs from here up are still zero

  // Adds a[first..] * multiplier * 2^(32 row). With `carry_in`, the flag joins the sum at limb
  // row + first + 1.
  //
  // Requires that the limbs from row + N up are zero, and that the sum fits row + N + 1 limbs.
  // Then the chain that ends on a[N - 1] cannot carry out, and the other's carry fits in the top
  // limb that the first one opens.
  template <int N>
  LIMBENCH_DEVICE void add_row(const Limbs<N>& a, int first, u32 multiplier, int row,
                               bool carry_in = false) {
    const int top_parity = (row + N - 1) % 2;
    // A carry must be taken at once. Otherwise open the top first, from no register at all.
    const bool upper_first = carry_in || (N - first) % 2 == 0;
#pragma unroll
    for (int chain = 0; chain < 2; ++chain) {
      const int start = first + (chain + upper_first) % 2;
      const int parity = (row + start) % 2;
      Limbs<Size>& sum = by_parity[parity];
      bool carrying = carry_in && chain == 0;
#pragma unroll
      for (int j = 0; j < N; ++j) {
        if (j < start || (j - start) % 2 != 0) continue;
        if (carrying || row + j < used[parity]) {
          ptx::mad_wide_link(!carrying, sum[row + j], sum[row + j + 1], a[j], multiplier);
          carrying = true;
        } else {
          ptx::mul_wide(sum[row + j], sum[row + j + 1], a[j], multiplier);
        }
      }
      if (carrying && parity != top_parity) {
        by_parity[top_parity][row + N] = ptx::addc_cc(by_parity[top_parity][row + N], 0);
        used[top_parity] = row + N + 1;
      }
      if (carrying) ptx::assert_no_carry();
      if (start < N) used[parity] = row + N + (parity == top_parity);
    }
  }

  // Count limbs of the sum, from limb `first` on. The carry stays in the flag.
  template <int Count>
  LIMBENCH_DEVICE Limbs<Count> merge_cc(int first) const {
    return add_cc(by_parity[0].template slice<Count>(first),
                  by_parity[1].template slice<Count>(first));
  }
};

}  // namespace limbench::sos
