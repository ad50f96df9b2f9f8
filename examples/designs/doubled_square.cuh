// A square that doubles its operand, and so need not double the triangle above its diagonal.
//
// With y = 2^32, limb a_i meets twice the limbs above it. Those are 2 a_(i + 1) mod y, then the
// limbs of 2a from i + 2 to 7, and last the bit that 2a loses at the top. So 13 shifts and 8
// predicated additions replace 15 additions, and the 36 multiplications stay.
#pragma once

#include "limbench/ptx/predicated.cuh"
#include "sos/product.cuh"

namespace limbench::designs {

struct DoubledSquare : sos::Product {
  LIMBENCH_DEVICE static Limbs<16> wide_sqr(const Limbs<8>& a) {
    // Row j takes the limbs of a up to j. Each of its two chains ends on a pair of limbs that is
    // still zero, where (y - 1)^2 and a carry fit, so neither carries out.
    Limbs<16> by_parity[2]{};
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const u32 shifted = a[j] << 1, doubled = j < 2 ? 0 : shifted | a[j - 1] >> 31;
#pragma unroll
      for (int chain = 0; chain < 2; ++chain) {
        Limbs<16>& sum = by_parity[(j + chain) % 2];
#pragma unroll
        for (int i = 0; i < 8; ++i) {
          if (i % 2 != chain || i > j) continue;
          const u32 factor = i == j ? a[j] : i == j - 1 ? shifted : doubled;
          if (chain + 2 > j) {
            ptx::mul_wide(sum[i + j], sum[i + j + 1], a[i], factor);
          } else {
            ptx::mad_wide_link(i == chain, sum[i + j], sum[i + j + 1], a[i], factor);
          }
        }
        if (chain + 2 <= j) ptx::assert_no_carry();
      }
    }
    Limbs<16> square{by_parity[0][0]};
    add_cc(by_parity[0].slice<15>(1), by_parity[1].slice<15>(1)).write(square.limb + 1);
    ptx::assert_no_carry();

    // The lost bit, at y^8, meets every limb but the top one.
    const bool lost = a[7] >> 31;
#pragma unroll
    for (int i = 0; i < 8; ++i) ptx::add_link_if(lost, i == 0, square[8 + i], i < 7 ? a[i] : 0);
    ptx::assert_no_carry();
    return square;
  }
};

}  // namespace limbench::designs
