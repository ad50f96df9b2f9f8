// Integers as digits of either sign, to a base of 2^Bits: the way there from words, and back.
#pragma once

#include "limbench/limbs.cuh"

namespace limbench {

template <int Bits>
struct Balanced {
  static constexpr i64 kBase = i64{1} << Bits;

  template <int Count>
  struct Number {
    i64 digit[Count];
    LIMBENCH_ANYWHERE constexpr i64 operator[](int i) const { return digit[i]; }
  };

  // The residue of x modulo the base, from -kBase / 2 up.
  LIMBENCH_ANYWHERE static constexpr i64 residue(i64 x) {
    return ((x + kBase / 2) & (kBase - 1)) - kBase / 2;
  }

  // The bits from `position` up of a number of Words words, unsigned. Bits outside it are zero.
  template <int Words>
  LIMBENCH_ANYWHERE static constexpr i64 bits_at(const u32* words, int position) {
    const auto word = [&](int i) -> u64 { return i >= 0 && i < Words ? words[i] : 0; };
    const int first = position >> 5, skip = position & 31;
    const u64 above = Bits > 33 ? word(first + 2) << 32 << (32 - skip) : 0;
    return ((word(first) | word(first + 1) << 32) >> skip | above) & (kBase - 1);
  }

  // x times 2^shift, modulo 2^(Bits Count), least significant digit first.
  template <int Count, int Words>
  LIMBENCH_ANYWHERE static constexpr Number<Count> digits_of(const Limbs<Words>& x, int shift = 0) {
    Number<Count> digits{};
    i64 column = 0;
    for (int i = 0; i < Count; ++i) {
      column += bits_at<Words>(x.limb, Bits * i - shift);
      digits.digit[i] = residue(column);
      column = (column - digits[i]) >> Bits;
    }
    return digits;
  }

  // x, which is not zero, times the power of two that gives it `width` bits.
  template <int Count, int Words>
  LIMBENCH_ANYWHERE static constexpr Number<Count> widened(const Limbs<Words>& x, int width) {
    int own = 32 * Words;
    while (bits_at<Words>(x.limb, own - 1) == 0) --own;
    return digits_of<Count>(x, width - own);
  }

  // The canonical form of the sum of digit_of(i) kBase^i, which is below p in size.
  template <int Count, int Words, class Function>
  LIMBENCH_DEVICE static Limbs<Words> canonical(const Limbs<Words>& p, const Function& digit_of) {
    Limbs<Words> x;
    __int128 column = 0;
#pragma unroll
    for (int word = 0; word < Words; ++word) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const int owner = Bits * i / 32 < Words ? Bits * i / 32 : Words - 1;
        if (owner == word) column += static_cast<__int128>(digit_of(i)) << (Bits * i - 32 * word);
      }
      x[word] = static_cast<u32>(column);
      column >>= 32;
    }
    LIMBENCH_ASSERT(column == 0 || column == -1);
    return select(column < 0, add_cc(x, p), x);
  }
};

}  // namespace limbench
