// Between residues and positional integers. An operation converts once each way, so this is
// written to be short.
#pragma once

#include <bit>

#include "channels.cuh"
#include "limbench/rns/integers.hpp"

namespace limbench::rns {

// Horner's rule, from the highest of the words down.
template <int Words, class C>
LIMBENCH_DEVICE typename C::Residues residues_of(const u32* words, const C& base) {
  typename C::Residues x{};
#pragma unroll 1
  for (int i = Words - 1; i >= 0; --i) {
    const u32 word = words[i];
    x = C::each([&](int slot) { return base[slot].reduce({word, x[slot], 0}); });
  }
  return x;
}

// x mod m by long division, for x < Bound * m.
template <u32 Bound, int N>
LIMBENCH_DEVICE Limbs<N> remainder(Limbs<N> x, const Limbs<N>& m) {
#pragma unroll 1
  for (u32 multiple = std::bit_ceil(Bound) / 2; multiple != 0; multiple /= 2) {
    x = subtract_once(x, 0, times(m, multiple));
  }
  return x;
}

// The integer whose CRT coefficients are xi, whole in every lane. The fractions xi_i / m_i are
// added one at a time, so the denominator ends as the base's product.
template <class C>
LIMBENCH_DEVICE Row<C::kCount> integer_of(const typename C::Residues& xi,
                                          const Row<C::kCount>& moduli) {
  Row<C::kCount> numerator{}, denominator{1};
  C::template broadcast<1>(xi, [&](int i, u32 coefficient) {
    numerator = add_cc(times(numerator, moduli[i]), times(denominator, coefficient));
    ptx::assert_no_carry();
    denominator = times(denominator, moduli[i]);
  });
  return remainder<C::kCount>(numerator, denominator);
}

}  // namespace limbench::rns
