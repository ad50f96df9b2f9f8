// The constants of an RNS Montgomery reduction, for one channel at a time. How they are laid out
// in memory is each kernel's own affair.
//
// Source:  Antão, Bajard and Sousa 2012, Tables 3 and 5. A and B are the bases' products, and A_i
//          and B_i those without channel i. The matrices are Base::cofactor_mod.
//
// The Chinese remainder theorem gives x as the sum of xi_i B_i, less alpha B, where xi_i is x / B_i
// modulo channel i and 0 <= alpha < n. Every RNS variant uses xi and alpha in that sense.
#pragma once

#include "limbench/rns/bases.hpp"

namespace limbench::rns {

// Channel i of the first base. All are modulo its own modulus.
struct FirstChannel {
  u32 modulus;
  u32 p;
  u32 minus_p_inverse;
  u32 cofactor_inverse;  // 1 / A_i
  u32 r;                 // -1 / (p A_i), which takes t straight to the xi of f
  u32 minus_b;           // -B, which alpha multiplies

  template <int Count, int N>
  static constexpr FirstChannel of(const Bases<Count>& bases, const Limbs<N>& p, int i) {
    const u32 m = bases.first.modulus[i], p_residue = residue(p, m);
    const u32 minus_inverse = negate_mod(inverse_mod(p_residue, m), m);
    const u32 cofactor_inverse = bases.first.cofactor_inverse(i);
    return {m,
            p_residue,
            minus_inverse,
            cofactor_inverse,
            mul_mod(minus_inverse, cofactor_inverse, m),
            negate_mod(bases.second.product_mod(m), m)};
  }
};

// Channel i of the second base. With values kept as their xi = x / B_i, the xi of the reduced
// product of x and y is (f s + xi_x xi_y) t.
struct SecondChannel {
  u32 modulus;
  u32 p;
  u32 a_inverse;         // 1 / A
  u32 cofactor_inverse;  // 1 / B_i
  u32 s;                 // p / B_i^2
  u32 t;                 // B_i / A

  template <int Count, int N>
  static constexpr SecondChannel of(const Bases<Count>& bases, const Limbs<N>& p, int i) {
    const u32 m = bases.second.modulus[i], p_residue = residue(p, m);
    const u32 a_inverse = inverse_mod(bases.first.product_mod(m), m);
    const u32 cofactor = bases.second.cofactor_mod(i, m), inverse = inverse_mod(cofactor, m);
    return {m,
            p_residue,
            a_inverse,
            inverse,
            mul_mod(p_residue, mul_mod(inverse, inverse, m), m),
            mul_mod(cofactor, a_inverse, m)};
  }
};

// Shenoy's extra channel. All are modulo 2^32, and so hold modulo any smaller power of two.
struct ExtraChannel {
  u32 p;
  u32 a_inverse;
  u32 b_inverse;

  template <int Count, int N>
  static constexpr ExtraChannel of(const Bases<Count>& bases, const Limbs<N>& p) {
    return {p[0], inverse_mod(bases.first.product_mod(kWordModulus), kWordModulus),
            inverse_mod(bases.second.product_mod(kWordModulus), kWordModulus)};
  }
};

}  // namespace limbench::rns
