// R^2 mod p on the device, for a modulus of any length, in seven products and some additions.
#pragma once

#include <bit>

#include "montgomery.cuh"

namespace limbench::cgbn_style {

// This lane's digit of the modulus, shifted up until it fills Width words to the top bit.
template <class Number, int Words, int Width>
LIMBENCH_DEVICE typename Number::Digit normalised(const u32* modulus) {
  int length = 0;
#pragma unroll 4
  for (int i = 0; i < Words; ++i) length = modulus[i] != 0 ? i + 1 : length;
  const int shift = std::countl_zero(modulus[length - 1]);
  const auto word = [&](int position) {
    const int i = position - (Width - length);
    return i >= 0 && i < length ? modulus[i] : 0;
  };

  typename Number::Digit digit;
#pragma unroll
  for (int i = 0; i < Number::kLimbs; ++i) {
    const int position = Number::offset() + i;
    digit[i] = (u64{word(position)} << 32 | word(position - 1)) << shift >> 32;
  }
  return digit;
}

// Doubling modulo the normalised p takes R / 2 to 2^n R, where R = 2^(32n), and five Montgomery
// squarings take that to R^2. These values are right modulo p, but not yet below it.
//
// Of the modulus, only its length in words bears on any branch or address.
template <int Words, int LaneCount, int L, int Digits>
LIMBENCH_DEVICE Limbs<L> radix_squared(const Montgomery<LaneCount, L, Digits>& montgomery,
                                       const u32* modulus) {
  using Number = Spread<LaneCount, L>;
  constexpr int kWidth = Digits * L;
  const Limbs<L> multiple = normalised<Number, Words, kWidth>(modulus);

  Limbs<L> power{};
  power[L - 1] = Lanes<LaneCount>::index() == Digits - 1 ? 1u << 31 : 0;
#pragma unroll 1
  for (int i = 0; i <= kWidth; ++i)
    power = Number::subtract_once(Number::add(power, power), multiple);
#pragma unroll 1
  for (int i = 0; i < 5; ++i) power = montgomery.sqr(power);

  // Each product with R^2 multiplies by R, and stays below p since its other factor is.
  Limbs<L> reduced = Number::one();
#pragma unroll 1
  for (int i = 0; i < 2; ++i) reduced = montgomery.mul(reduced, power);
  return reduced;
}

}  // namespace limbench::cgbn_style
