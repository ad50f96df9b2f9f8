// Integers as signed 10-bit digits in floats: the constants of a modulus, and the way in and out.
#pragma once

#include "limbench/modulus.cuh"

namespace limbench::fp32 {

inline constexpr int kLimbBits = 10;
inline constexpr int kBase = 1 << kLimbBits;

// The 10 bits from `position` up of a number of Words words. Bits outside it are zero.
template <int Words>
LIMBENCH_ANYWHERE constexpr int digit_at(const u32* words, int position) {
  const auto word = [&](int i) -> u64 { return i >= 0 && i < Words ? words[i] : 0; };
  return (word((position >> 5) + 1) << 32 | word(position >> 5)) >> (position & 31) & (kBase - 1);
}

// The residue of x modulo the base, in [-512, 512).
LIMBENCH_ANYWHERE constexpr int balanced(int x) {
  return ((x + kBase / 2) & (kBase - 1)) - kBase / 2;
}

// An integer modulo R = 2^(10 Count), least significant digit first.
template <int Count>
struct Digits {
  float digit[Count];

  // x times 2^shift.
  template <int Words>
  LIMBENCH_ANYWHERE static constexpr Digits of(const Limbs<Words>& x, int shift = 0) {
    Digits digits{};
    for (int i = 0, carry = 0; i < Count; ++i) {
      const int column = digit_at<Words>(x.limb, kLimbBits * i - shift) + carry;
      digits.digit[i] = balanced(column);
      carry = (column - balanced(column)) / kBase;
    }
    return digits;
  }

  // The y for which 1 + x y is a multiple of R. Each digit of y clears one column of that sum.
  LIMBENCH_ANYWHERE constexpr Digits minus_inverse() const {
    const u32 factor = 0 - word_inverse<u32>(static_cast<int>(digit[0]));
    Digits y{};
    for (int i = 0, column = 1; i < Count; ++i) {
      for (int j = 0; j < i; ++j) column += static_cast<int>(y.digit[j] * digit[i - j]);
      y.digit[i] = balanced(column * factor % kBase);
      column = (column + static_cast<int>(y.digit[i] * digit[0])) / kBase;
    }
    return y;
  }
};

template <int Words>
LIMBENCH_ANYWHERE constexpr int width_of(const Limbs<Words>& x) {
  int width = 32 * Words;
  while (digit_at<Words>(x.limb, width - 1) == 0) --width;
  return width;
}

// The sum of digit_of(i) 2^(10 i), in two's complement. The digits may have either sign.
template <int Words, int Count, class Function>
LIMBENCH_DEVICE Limbs<Words> words_of(const Function& digit_of) {
  Limbs<Words> x{};
  i64 column = 0;
#pragma unroll
  for (int word = 0; word < Words; ++word) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (kLimbBits * i / 32 == word) column += i64{digit_of(i)} << kLimbBits * i % 32;
    }
    x[word] = static_cast<u32>(column);
    column >>= 32;
  }
  return x;
}

}  // namespace limbench::fp32
