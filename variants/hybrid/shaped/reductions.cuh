// Montgomery reductions modulo the SM2 and P-256 primes that end in a sign, and need no comparison.
//
// With y = 2^32 and R = y^8, both primes are -1 modulo y^2. For a product T < p R, take the M in
// [0, R) for which R divides T + M p. The quotient r is below 2p, and
//
//   S = (T + R) + (M - R)(p + 1) = M + R (r - p).
//
// So the low half of S is M itself, and its high half is negative exactly if r < p. Neither R costs
// an instruction: one is an addend of the product, and the other turns some zero limbs into ones.
#pragma once

#include "limbench/ptx/predicated.cuh"
#include "sos/sm2_reduction.cuh"
#include "special/p256_reduction.cuh"

namespace limbench::hybrid::shaped {

inline constexpr u32 kOnes = 0xffffffff;

// r mod p, from r - p and its sign word.
LIMBENCH_DEVICE Limbs<8> add_p_if_negative(Limbs<8> high, u32 sign, const Limbs<8>& p) {
  LIMBENCH_ASSERT(sign == 0 || sign == kOnes);
#pragma unroll
  for (int i = 0; i < 8; ++i) ptx::add_link_if(sign != 0, i == 0, high[i], p[i]);
  return high;
}

// The counterpart of a reduction that `special` uses. It takes T + R, and returns r mod p.
template <class Reduction>
struct Signed;

// p + 1 = (y - 1)(y^7 - y^2). So S = (T + R) - D y^2 + D y^7, for D = (M - R)(y - 1).
template <>
struct Signed<sos::Sm2Factored> {
  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product, const Limbs<8>& p) {
    // Two more limbs of D give two more of M. As in sos::Sm2Factored, each chain starts afresh,
    // and the assembler keeps one of each repeated link.
    Limbs<8> m = product.slice<8>();
    Limbs<14> d;
#pragma unroll
    for (int known = 2; known <= 8; known += 2) {
#pragma unroll
      for (int i = 0; i < known; ++i) d[i] = ptx::sub_link(i == 0, i == 0 ? 0 : m[i - 1], m[i]);
      if (known == 8) break;
#pragma unroll
      for (int i = 0; i < known; ++i) m[i + 2] = ptx::sub_link(i == 0, product[i + 2], d[i]);
      if (known == 6) m[7] += d[0];
    }
    // -y^9 < D < 0, so all its limbs from 9 up are ones.
    d[8] = ptx::subc(m[7], kOnes);
#pragma unroll
    for (int i = 9; i < 14; ++i) d[i] = kOnes;

    // The two chains cut D off at y^16, by amounts that cancel.
    const Limbs<14> from_limb_2 = sub_cc(product.slice<14>(2), d);
    const u32 borrow = ptx::subc(0, 0);
    const Limbs<9> from_limb_7 = add_cc(from_limb_2.slice<9>(5), d.slice<9>());
    const u32 sign = ptx::addc(borrow, 0);
    return add_p_if_negative(from_limb_7.slice<8>(1), sign, p);
  }
};

// p + 1 = y^8 + y^3 - (y - 1) y^6.
template <>
struct Signed<special::P256Reduction> {
  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product, const Limbs<8>& p) {
    // As in special::P256Reduction, the chains wait for a carry that is zero.
    ptx::add_cc(product[15], 0);

    // M = T + M y^3 + M y^6 - M y^7 modulo y^8, from the lowest limb up.
    Limbs<8> m = product.slice<8>();
#pragma unroll
    for (int i = 3; i < 8; ++i) m[i] = ptx::addc_cc(product[i], m[i - 3]);
    m[6] = ptx::add_cc(m[6], m[0]);
    m[7] = ptx::addc(m[7], m[1]) - m[0];

    // M (y^5 + 1) + y^5 (R - (p + 1)). The constant fills the limbs that M leaves zero.
    Limbs<13> both = m.slice<13>();
    add_cc(Limbs<8>{m[5], m[6], m[7], kOnes, kOnes, kOnes, kOnes - 1}, m).write(both.limb + 5);
    u32 sign = ptx::addc(kOnes, 0);
    const Limbs<13> from_limb_3 = add_cc(product.slice<13>(3), both);
    sign = ptx::addc(sign, 0);

    Limbs<9> shifted{};
    m.write(shifted.limb + 1);
    const Limbs<9> difference = sub_cc(shifted, m.slice<9>());
    ptx::assert_no_carry();
    const Limbs<10> from_limb_6 = sub_cc(from_limb_3.slice<10>(3), difference.slice<10>());
    sign = ptx::subc(sign, 0);
    return add_p_if_negative(from_limb_6.slice<8>(2), sign, p);
  }
};

}  // namespace limbench::hybrid::shaped
