// Numbers in GMP's limbs, and their passage to and from the ABI's words.
#pragma once

#include <gmp.h>

#include <bit>
#include <cstring>

#include "limbench/platform.cuh"

namespace limbench::gmp {

// Words and limbs then have the same bytes.
static_assert(std::endian::native == std::endian::little && GMP_NAIL_BITS == 0);

constexpr int limbs_for(int words) { return ceil_div(32 * words, GMP_NUMB_BITS); }

// An array of limbs that GMP's functions take as it is.
template <int Size>
struct Number {
  mp_limb_t limb[Size];

  operator mp_ptr() { return limb; }
  operator mp_srcptr() const { return limb; }

  static Number read(const u32* words, int count) {
    Number x{};
    std::memcpy(x.limb, words, count * sizeof(u32));
    return x;
  }

  void write(u32* words, int count) const { std::memcpy(words, limb, count * sizeof(u32)); }

  // Without its leading zeros, which GMP forbids in a divisor.
  mp_size_t length() const {
    mp_size_t length = Size;
    while (length > 0 && limb[length - 1] == 0) --length;
    return length;
  }
};

}  // namespace limbench::gmp
