// How ECM ends on the CPU: a gcd, an inversion that may fail, and several results.
#pragma once

#include "modulus.hpp"
#include "threads.hpp"

namespace limbench::gmp {

inline u32* output_of(const Row& row, int column) {
  return row.batch.outputs[column].data + row.index * row.batch.outputs[column].words;
}

// gcd(x, m). The factor R of Montgomery's form is no part of it.
template <int Size, int Words>
Limbs<Words> divisor_of(const Number<Size>& x, const Limbs<Words>& m) {
  const auto modulus = Number<Size>::read(m.limb, Words);
  mpz_t gcd, x_view, m_view;
  mpz_init(gcd);
  mpz_gcd(gcd, mpz_roinit_n(x_view, x, Size), mpz_roinit_n(m_view, modulus, Size));
  Limbs<Words> divisor{};
  mpz_export(divisor.limb, nullptr, -1, sizeof(u32), 0, 0, gcd);
  mpz_clear(gcd);
  return divisor;
}

// Takes and returns Montgomery's form.
template <int Words, class Element>
Element inverse_or_zero(const Modulus<Words>& modulus, const Element& x) {
  Limbs<Words> words;
  modulus.store_montgomery(words.limb, x);
  Element inverse = Element::read(words.limb, Words);
  if (!modulus.invert(inverse)) return {};
  inverse.write(words.limb, Words);
  return modulus.load_montgomery(words.limb);
}

}  // namespace limbench::gmp
