// Reduction modulo p = y^8 - c, with y = 2^32 and c = y + a small number, in plain form.
#pragma once

#include "limbench/modulus.cuh"
#include "limbench/ptx/multiply.cuh"
#include "limbench/ptx/predicated.cuh"

namespace limbench::special {

template <class Config>
struct PseudoMersenne {
  static constexpr bool kMontgomery = false;

  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product,
                                         const MontgomeryConstants<8>& constants) {
    constexpr u32 kSmall = 0 - Config::modulus()[0];
    static_assert(kSmall < 1 << 10 && Config::modulus()[1] == 0xfffffffe);

    // low + high c, on even and odd accumulators. The odd one starts at limb 1, as high y does.
    const Limbs<8> high = product.slice<8>(8);
    Limbs<8> even = product.slice<8>(), odd = high;
#pragma unroll
    for (int i = 0; i < 8; i += 2)
      ptx::mad_wide_link(i == 0, even[i], even[i + 1], high[i], kSmall);
    // This 1 adds one c too many, so that the last carry says whether the sum has reached p.
    u32 top = ptx::addc(1, 0);
#pragma unroll
    for (int i = 0; i < 8; i += 2)
      ptx::mad_wide_link(i == 0, odd[i], odd[i + 1], high[i + 1], kSmall);
    u32 overflow = ptx::addc(0, 0);
#pragma unroll
    for (int i = 1; i < 8; ++i) even[i] = ptx::add_link(i == 1, even[i], odd[i - 1]);
    top = ptx::addc_cc(top, odd[7]);
    overflow = ptx::addc(overflow, 0);
    LIMBENCH_ASSERT(overflow <= 1);

    // (top + overflow y) c has three limbs.
    Limbs<8> fold{};
    ptx::mul_wide(fold[0], fold[1], top, kSmall);
    fold[1] = ptx::add_cc(fold[1] + overflow * kSmall, top);
    fold[2] = ptx::addc(overflow, 0);
    Limbs<8> result = add_cc(even, fold);
    const bool below_p = ptx::addc(0, 0) == 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) ptx::add_link_if(below_p, i == 0, result[i], constants.p[i]);
    return result;
  }
};

}  // namespace limbench::special
