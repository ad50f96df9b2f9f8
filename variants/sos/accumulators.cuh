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

  // Adds a[j] * multiplier * 2^(32 (row + j)) for j = start, start + 2, ... as one carry chain,
  // which takes in the flag if `carrying`. Returns whether a carry may have left its last pair.
  template <int N>
  LIMBENCH_DEVICE bool add_chain(const Limbs<N>& a, int start, u32 multiplier, int row,
                                 bool carrying = false) {
    Limbs<Size>& sum = by_parity[(row + start) % 2];
    int& limit = used[(row + start) % 2];
#pragma unroll
    for (int j = 0; j < N; ++j) {
      if (j < start || (j - start) % 2 != 0) continue;
      const int k = row + j;
      const bool fresh = k >= limit;
      if (fresh && !carrying) {
        ptx::mul_wide(sum[k], sum[k + 1], a[j], multiplier);
      } else {
        ptx::mad_wide_link(!carrying, sum[k], sum[k + 1], a[j], multiplier);
        carrying = true;
      }
      if (limit < k + 2) limit = k + 2;
      if (fresh && carrying) {  // a product and a carry fit a pair
        ptx::assert_no_carry();
        carrying = false;
      }
    }
    return carrying;
  }

  // Count limbs of the sum, from limb `first` on. The carry stays in the flag.
  template <int Count>
  LIMBENCH_DEVICE Limbs<Count> merge_cc(int first) const {
    return add_cc(by_parity[0].template slice<Count>(first),
                  by_parity[1].template slice<Count>(first));
  }
};

}  // namespace limbench::sos
