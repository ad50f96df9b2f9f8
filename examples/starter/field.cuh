// A product by rows, and then Montgomery's reduction, one limb at a time.
//
// Source:          Montgomery 1985, "Modular multiplication without trial division".
// Representation:  N 32-bit limbs, least significant first, times R = 2^(32N).
// Ranges:          takes [0, p), returns [0, p).
// Cost:            2N^2 + N multiplications, to multiply or to square.
// Deviations:      none.
//
// PositionalField adds the rest: addition, subtraction, conversions and constants. For other limbs,
// or several threads to a number, write a class that meets limbench/field.cuh in its place.
// limbench/ptx/ has the instructions that use the carry flag, and they run on the host too.
#pragma once

#include "limbench/positional.cuh"

namespace limbench::starter {

// Adds a * multiplier to the N limbs of the sum from `first` on, and returns what carries out.
template <int N>
LIMBENCH_DEVICE u32 add_row(Limbs<2 * N>& sum, int first, const Limbs<N>& a, u32 multiplier) {
  u32 carry = 0;
#pragma unroll  // limbs stay in registers only while every index is a constant
  for (int j = 0; j < N; ++j) {
    // At most (2^32 - 1)^2 + 2 (2^32 - 1), which is 2^64 - 1.
    const u64 column = u64{a[j]} * multiplier + sum[first + j] + carry;
    sum[first + j] = static_cast<u32>(column);
    carry = static_cast<u32>(column >> 32);
  }
  return carry;
}

struct Product {
  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_mul(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> product{};
#pragma unroll
    for (int i = 0; i < N; ++i) product[i + N] = add_row(product, i, a, b[i]);
    return product;
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<2 * N> wide_sqr(const Limbs<N>& a) {
    return wide_mul(a, a);
  }
};

struct Reduction {
  static constexpr bool kMontgomery = true;

  // sum / R mod p, for a sum below pR. Each round adds the multiple of p that clears one limb.
  template <int N>
  LIMBENCH_DEVICE static Limbs<N> reduce(Limbs<2 * N> sum,
                                         const MontgomeryConstants<N>& constants) {
    u32 overflow = 0;  // out of the limb above the last row: 0 or 1
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const u32 carry = add_row(sum, i, constants.p, sum[i] * constants.minus_inverse);
      LIMBENCH_ASSERT(sum[i] == 0);  // checked on the host, and free on the GPU
      const u64 column = u64{sum[i + N]} + carry + overflow;
      sum[i + N] = static_cast<u32>(column);
      overflow = static_cast<u32>(column >> 32);
    }
    // The multiples add up to less than pR, so the quotient is below 2p.
    return subtract_once(sum.template slice<N>(N), overflow, constants.p);
  }
};

// Config has the width, the modulus if it is compiled in, and the knobs of variant.yaml.
template <class Config>
using Field = PositionalField<Config::kWords, Separated<Product, Reduction>>;

}  // namespace limbench::starter
