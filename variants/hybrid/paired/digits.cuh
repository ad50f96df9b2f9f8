// Integers in N limbs of Bits bits, in one thread: their carries, and their 32-bit words.
#pragma once

#include "limbench/balanced.cuh"
#include "limbench/ptx/float.cuh"

namespace limbench::hybrid::paired {

template <int N, int Bits>
struct Digits {
  static constexpr int kLimbs = N;
  static constexpr int kBits = Bits;
  static constexpr u64 kBase = u64{1} << Bits;
  static constexpr u64 kMask = kBase - 1;

  // Each limb is the bits of a double: the integer n is the subnormal number n 2^-1074.
  double limb[N];

  LIMBENCH_DEVICE u64 operator[](int i) const { return ptx::bits_of(limb[i]); }

  template <class Function>
  LIMBENCH_DEVICE static Digits of(const Function& limb_of) {
    Digits x;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const u64 bits = limb_of(i);
      x.limb[i] = ptx::double_of_words(bits >> 32, bits);
    }
    return x;
  }

  // The sum of column_of(i) kBase^i, for columns of either sign. It is negative if its top limb is.
  template <class Function>
  LIMBENCH_DEVICE static Digits carried(const Function& column_of) {
    i64 carry = 0;
    return of([&](int i) {
      const i64 sum = column_of(i) + carry;
      carry = sum >> Bits;
      return i < N - 1 ? sum & kMask : sum;
    });
  }

  LIMBENCH_DEVICE bool negative() const { return static_cast<i64>((*this)[N - 1]) < 0; }

  template <int Words>
  LIMBENCH_ANYWHERE static constexpr u64 limb_of_words(const u32* words, int i, int shift = 0) {
    return Balanced<Bits>::template bits_at<Words>(words, Bits * i - shift);
  }

  template <int Words>
  LIMBENCH_DEVICE void write(u32* words) const {
#pragma unroll
    for (int word = 0; word < Words; ++word) {
      const int i = 32 * word / Bits, skip = 32 * word % Bits;
      words[word] = (*this)[i] >> skip | (i + 1 < N ? (*this)[i + 1] << (Bits - skip) : 0);
    }
  }
};

}  // namespace limbench::hybrid::paired
