// Signed integers of N limbs in two's complement, for deriving constants on the host.
#pragma once

#include "limbench/limbs.cuh"

namespace limbench::jacobian {

template <int N>
struct Integer {
  Limbs<N> limbs{};

  Integer(u32 small = 0) : limbs{small} {}
  template <int M>
  Integer(const Limbs<M>& x) : limbs(x.template slice<N>()) {}

  bool negative() const { return limbs[N - 1] >> 31; }
  bool operator==(const Integer&) const = default;
  bool operator<(const Integer& other) const { return (*this - other).negative(); }

  Integer operator+(Integer other) const {
    u64 column = 0;
    for (int i = 0; i < N; ++i, column >>= 32)
      other.limbs[i] = column += u64{limbs[i]} + other.limbs[i];
    return other;
  }

  Integer operator-() const {
    Integer complement;
    for (int i = 0; i < N; ++i) complement.limbs[i] = ~limbs[i];
    return complement + 1;
  }

  Integer operator-(const Integer& other) const { return *this + -other; }

  Integer operator*(const Integer& other) const {
    Integer product;
    for (int i = 0; i < N; ++i) {
      u64 column = 0;
      for (int j = 0; i + j < N; ++j, column >>= 32) {
        product.limbs[i + j] = column += u64{limbs[i]} * other.limbs[j] + product.limbs[i + j];
      }
    }
    return product;
  }

  // Rounded toward zero, for a positive divisor.
  Integer operator/(const Integer& divisor) const {
    if (negative()) return -(-*this / divisor);
    int bits = 1;
    for (Integer bound = divisor; bound < *this; bound = bound + bound) ++bits;
    return greatest(bits, [&](const Integer& x) { return !(*this < x * divisor); });
  }

  // The greatest x >= 0 that passes a test which all smaller ones pass too, and which lies below
  // 2^bits. Division and roots are both this search.
  template <class Test>
  static Integer greatest(int bits, const Test& passes) {
    Integer x;
    while (--bits >= 0) {
      Integer larger = x;
      larger.limbs[bits / 32] |= 1u << bits % 32;
      if (passes(larger)) x = larger;
    }
    return x;
  }
};

}  // namespace limbench::jacobian
