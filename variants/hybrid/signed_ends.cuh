// The fields of SM2 and P-256, by Montgomery reductions that end in a sign and need no comparison.
//
// With y = 2^32 and R = y^8, both primes are -1 modulo y^2. Take the M in [0, R) for which R
// divides T + M p, and S = T + (M - R)(p + 1). Then T + M p = S - M + R(p + 1), so the low half of
// S is M itself, and its high half is r - (p + 1), where r = (T + M p) / R < 2p.
//
// Using M - R for M only turns some zero limbs into ones, which costs nothing. The high half is
// then negative exactly if r <= p. And r = p cannot happen: a prime divides T = a b, for a and b
// below it, only if T = 0, and then r = 0.
#pragma once

#include "special/field.cuh"

namespace limbench::hybrid {

// r mod p, from r - (p + 1) and its sign word. `above` is p + 1, whose limbs are 0, 1, -1 or -2.
LIMBENCH_DEVICE Limbs<8> settle(const Limbs<8>& high, u32 sign, const Limbs<8>& above) {
  LIMBENCH_ASSERT(sign == 0 || sign == 0xffffffff);
  Limbs<8> addend{sign + 1};
#pragma unroll
  for (int i = 1; i < 8; ++i) addend[i] = sign * (0 - above[i]);
  return add_cc(high, addend);
}

// p + 1 = (y - 1)(y^7 - y^2). So S = T - D y^2 + D y^7, for D = (M - R)(y - 1).
struct SignedSm2 {
  static constexpr u32 kOnes = 0xffffffff;

  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product) {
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

    // Each chain leaves out a y^16: the first one too few, and the second one too many.
    const Limbs<14> from_limb_2 = sub_cc(product.slice<14>(2), d);
    const u32 borrow = ptx::subc(0, 0);
    const Limbs<9> from_limb_7 = add_cc(from_limb_2.slice<9>(5), d.slice<9>());
    const u32 sign = ptx::addc(borrow, 0);
    return settle(from_limb_7.slice<8>(1), sign, {0, 0, 1, kOnes, kOnes, kOnes, kOnes, kOnes - 1});
  }
};

// p + 1 = y^8 + y^3 - (y - 1) y^6.
struct SignedP256 {
  static constexpr u32 kOnes = 0xffffffff;

  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product) {
    // This carry is zero. Waiting for it keeps the assembler from overlapping these chains with the
    // product's, which would take more carry flags than a thread has.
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
    return settle(from_limb_6.slice<8>(2), sign, {0, 0, 0, 1, 0, 0, 1, kOnes});
  }
};

template <class Config>
class SignedEndField : public special::Field<Config> {
  using Base = special::Field<Config>;
  using Reduction = std::conditional_t<Config::modulus()[2] == 0, SignedSm2, SignedP256>;

 public:
  using Element = Limbs<8>;
  using Base::Base;

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return checked(Reduction::reduce(Base::wide_mul(checked(a), checked(b))));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    return checked(Reduction::reduce(Base::wide_sqr(checked(a))));
  }

 private:
  LIMBENCH_DEVICE static const Element& checked(const Element& x) {
    LIMBENCH_ASSERT(x < Config::modulus());
    return x;
  }
};

}  // namespace limbench::hybrid
