// A scalar in odd signed digits (Joye and Tunstall 2009).
//
// With windows of w bits, every digit is odd and lies in (-2^w, 2^w), and the top one is positive.
// None is zero, so every window costs one addition and a partial sum is never infinite.
//
// Nor does an addition meet equal or opposite points before the last window. Summed from the top,
// that needs n to divide t or t - 2d, where d is the digit and t the value of the digits so far.
// Both are odd, and below n / 2^w + 2^(w + 2) in size. That is less than n if n > 2^31 and w <= 28.
#pragma once

#include "limbench/limbs.cuh"

namespace limbench::jacobian {

// It stands for 2 index + 1, or for minus that.
struct Digit {
  u32 index;
  bool negative;
};

// An odd number below 2^(32N), and a sign.
template <int N>
class OddDigits {
 public:
  OddDigits() = default;

  LIMBENCH_DEVICE OddDigits(const Limbs<N>& odd, bool negative) : negative_(negative) {
    LIMBENCH_ASSERT(odd[0] % 2 == 1);
    odd.template slice<N + 1>().write(words_);
  }

  // For k in [0, n). If k is even, n - k is odd, and is its opposite.
  LIMBENCH_DEVICE static OddDigits modulo(const Limbs<N>& n, const Limbs<N>& k) {
    const bool even = k[0] % 2 == 0;
    return {select(even, sub_cc(n, k), k), even};
  }

  // The digit at bit `first`. It is 2b + 1 - 2^Bits, where b is the window one bit further up.
  template <int Bits>
  LIMBENCH_DEVICE Digit at(int first) const {
    const u32 window = bits<Bits>(first + 1), below_zero = (window >> (Bits - 1)) - 1;
    return {(window ^ below_zero) & ((1u << (Bits - 1)) - 1), (below_zero != 0) != negative_};
  }

  // The top digit: all that is left from bit `first` up, which must be at most Bits bits.
  template <int Bits>
  LIMBENCH_DEVICE Digit top(int first) const {
    return {bits<Bits>(first) >> 1, negative_};
  }

 private:
  template <int Count>
  LIMBENCH_DEVICE u32 bits(int first) const {
    const u64 pair = u64{words_[first / 32 + 1]} << 32 | words_[first / 32];
    return static_cast<u32>(pair >> first % 32) & ((1u << Count) - 1);
  }

  u32 words_[N + 1];
  bool negative_;
};

}  // namespace limbench::jacobian
