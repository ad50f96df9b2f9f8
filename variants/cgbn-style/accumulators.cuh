// One lane's part of a running Montgomery sum, which moves down by a limb after each row.
//
// IMAD.WIDE adds a product to an aligned pair of registers. So the sum is kept as two numbers, one
// with pairs at the even limbs and one with pairs at the odd limbs, and a row is a carry chain in
// each. Moving down makes them trade places, which costs no instruction.
//
// A lane keeps the carries out of its L limbs to itself, in two more. They move down with the
// rest, so no carry crosses between lanes until the product is complete.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/multiply.cuh"

namespace limbench::cgbn_style {

// Every condition below is decided at compile time.
template <int L>
class Accumulators {
 public:
  // Adds x[first..] * multiplier, each limb at its own position. With `fits`, the caller knows
  // that the row is the first since shift_in, and that this brought in less than 2^32.
  LIMBENCH_DEVICE void add_row(const Limbs<L>& x, int first, u32 multiplier, bool fits) {
#pragma unroll
    for (int start = first; start < first + 2; ++start) {
      if (start >= L) continue;
      add_chain(x, start, multiplier, false);
      if (fits && start % 2 == kTopParity) {
        ptx::assert_no_carry();
      } else {
        keep_carry(start % 2);
      }
    }
  }

  // The lowest limb of the sum. Its carry stays in the flag, for add_row_with_carry.
  LIMBENCH_DEVICE u32 lowest_cc() {
    return by_parity_[0][0] = ptx::add_cc(by_parity_[0][0], by_parity_[1][0]);
  }

  // Adds x * multiplier and the carry of lowest_cc. Returns the lowest limb of the sum.
  LIMBENCH_DEVICE u32 add_row_with_carry(const Limbs<L>& x, u32 multiplier) {
    add_chain(x, 1, multiplier, true);
    keep_carry(1);
    add_chain(x, 0, multiplier, false);
    keep_carry(0);
    return by_parity_[0][0];
  }

  // Drops the lowest limb, moves the rest down, and adds `incoming` at limb L - 1.
  LIMBENCH_DEVICE void shift_in(u64 incoming) {
    const Limbs<L + 2> even = by_parity_[1].template slice<L + 2>(1);
    by_parity_[1] = by_parity_[0].template slice<L + 2>(1);
    by_parity_[0] = even;

    // The top pair holds nothing yet but the carries of four chains.
    Limbs<L + 2>& top = by_parity_[kTopParity];
    LIMBENCH_ASSERT(top[L - 1] <= 4 && top[L] == 0);
    const u64 pair = incoming + top[L - 1];
    top[L - 1] = static_cast<u32>(pair);
    top[L] = static_cast<u32>(pair >> 32);
  }

  // The sum after a shift, whose last limb is a few units at most.
  LIMBENCH_DEVICE Limbs<L + 1> merge() const {
    const Limbs<L + 1> sum =
        add_cc(by_parity_[0].template slice<L + 1>(), by_parity_[1].template slice<L + 1>());
    ptx::assert_no_carry();
    return sum;
  }

 private:
  // Of the chain that ends on x[L - 1], in limb L. The other ends in limb L - 1.
  static constexpr int kTopParity = (L - 1) % 2;

  LIMBENCH_DEVICE void add_chain(const Limbs<L>& x, int start, u32 multiplier, bool carry_in) {
    Limbs<L + 2>& sum = by_parity_[start % 2];
#pragma unroll
    for (int j = 0; j < L; ++j) {
      if (j < start || (j - start) % 2 != 0) continue;
      ptx::mad_wide_link(j == start && !carry_in, sum[j], sum[j + 1], x[j], multiplier);
    }
  }

  LIMBENCH_DEVICE void keep_carry(int parity) {
    u32& above = by_parity_[parity][parity == kTopParity ? L + 1 : L];
    above = ptx::addc(above, 0);
  }

  Limbs<L + 2> by_parity_[2]{};
};

}  // namespace limbench::cgbn_style
