#pragma once

#include "limbench/modulus.cuh"

namespace limbench::sos {

struct Sm2Rounds {
  static constexpr bool kMontgomery = true;

  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& product,
                                         const MontgomeryConstants<8>& constants) {
    Limbs<8> low = product.slice<8>();
#pragma unroll
    for (int round = 0; round < 4; ++round) {
      const u32 m0 = low[0], m1 = low[1];
      low = add_cc(low.slice<8>(2), Limbs<8>{m0, m1, 0, 0, 0, 0, m0, m1});
      sub_cc(low.slice<7>(1), Limbs<7>{m0, m1, 0, 0, m0, m1, 0}).write(low.limb + 1);
    }
    const Limbs<8> total = add_cc(low, product.slice<8>(8));
    return subtract_once(total, ptx::addc(0, 0), constants.p);
  }
};

struct Sm2Factored {
  static constexpr bool kMontgomery = true;

  LIMBENCH_DEVICE static Limbs<8> reduce(const Limbs<16>& t,
                                         const MontgomeryConstants<8>& constants) {
    Limbs<16> s = t;
    Limbs<9> d{};
#pragma unroll
    for (int known = 2; known <= 8; known += 2) {
#pragma unroll
      for (int i = 0; i < known; ++i) d[i] = ptx::sub_link(i == 0, i ? s[i - 1] : 0, s[i]);
      if (known == 8) break;
#pragma unroll
      for (int i = 0; i < known; ++i) s[i + 2] = ptx::sub_link(i == 0, t[i + 2], d[i]);
      if (known == 6) s[7] += d[0];
    }
    d[8] = ptx::subc(s[7], 0);
    const Limbs<14> u = sub_cc(t.slice<14>(2), d.slice<14>());
    const u32 borrow = ptx::subc(0, 0);
    const Limbs<9> v = add_cc(u.slice<9>(5), d);
    return subtract_once(v.slice<8>(1), ptx::addc(borrow, 0), constants.p);
  }
};

}  // namespace limbench::sos
