// Inversion modulo any odd number, prime or not, in a time that depends on its width alone.
//
// Source:          Bernstein and Yang 2019, "Fast constant-time gcd computation and modular
//                  inversion": division steps, 30 to a batch, from delta = 1.
// Representation:  30-bit digits in signed words, of which only the top one may be negative.
// Ranges:          takes and returns [0, p).
// Invariant:       f = d x and g = e x modulo p, with f odd and d, e in (-2p, p).
// Cost:            their Theorem 11.2 bounds the steps that bring g to 0, and f to +-gcd(x, p).
#pragma once

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"

namespace limbench {

template <int N>
class Inverter {
 public:
  // Takes x in [0, p), and returns whether it has an inverse. Either way it leaves in x a number
  // whose product with the old x is gcd(x, p) modulo p, which is what ECM needs of a failure.
  LIMBENCH_DEVICE static bool invert(Limbs<N>& x, const Limbs<N>& modulus,
                                     Limbs<N>* gcd = nullptr) {
    const Digits p = digits_of(modulus);
    const u32 p_inverse = word_inverse(modulus[0]);
    Digits f = p, g = digits_of(x), d{}, e{1};
    i32 delta = 1;
#pragma unroll 1
    for (int batch = 0; batch < kBatches; ++batch) {
      const Matrix matrix = division_steps(delta, f[0], g[0]);
      transform(f, g, matrix, p, 0, 0);
      const i32 into_d = clearing_multiple(matrix.u, matrix.v, d, e, p_inverse);
      const i32 into_e = clearing_multiple(matrix.q, matrix.r, d, e, p_inverse);
      transform(d, e, matrix, p, into_d, into_e);
    }
    LIMBENCH_ASSERT(equals(g, 0));

    const i32 f_sign = sign(f);
    negate_if(f, f_sign);
    add_if(d, p, sign(d));
    negate_if(d, f_sign);
    add_if(d, p, sign(d));
    x = limbs_of(d);
    if (gcd) *gcd = limbs_of(f);
    return equals(f, 1);
  }

 private:
  static constexpr int kDigitBits = 30;
  static constexpr i32 kDigitMask = (1 << kDigitBits) - 1;
  static constexpr int kDigits = 32 * N / kDigitBits + 1;
  static constexpr int kBatches = ceil_div((49 * 32 * N + 80) / 17, kDigitBits);

  struct Digits {
    i32 digit[kDigits];
    LIMBENCH_DEVICE i32& operator[](int i) { return digit[i]; }
    LIMBENCH_DEVICE i32 operator[](int i) const { return digit[i]; }
  };

  // Takes (f, g) to 2^30 times its value 30 steps on. Each row has |u| + |v| <= 2^30.
  struct Matrix {
    i32 u, v, q, r;
  };

  // The next 30 steps depend on the low 30 bits alone. Unsigned words make their wrapping legal.
  LIMBENCH_DEVICE static Matrix division_steps(i32& delta, u32 f, u32 g) {
    u32 u = 1, v = 0, q = 0, r = 1;
#pragma unroll
    for (int step = 0; step < kDigitBits; ++step) {
      const u32 odd = 0 - (g & 1);
      const u32 swap = odd & static_cast<u32>(-delta >> 31);
      const u32 factor = odd & (swap | 1);  // -1 on a swap, else the parity of g
      const auto advance = [&](u32& upper, u32& lower) {
        const u32 kept = upper ^ ((upper ^ lower) & swap);
        lower += upper * factor;
        upper = kept;
      };
      advance(f, g);
      advance(u, q);
      advance(v, r);
      delta = delta * static_cast<i32>(swap | 1) + 1;
      g >>= 1;
      u <<= 1;
      v <<= 1;
    }
    return {static_cast<i32>(u), static_cast<i32>(v), static_cast<i32>(q), static_cast<i32>(r)};
  }

  // The k for which u d + v e + k p is divisible by 2^30, with a quotient in (-2p, p). Adding p
  // to a negative d or e brings the sum within 2^30 p of zero; the rest of k is in (-2^30, 0].
  LIMBENCH_DEVICE static i32 clearing_multiple(i32 u, i32 v, const Digits& d, const Digits& e,
                                               u32 p_inverse) {
    const i32 lift = (u & sign(d)) + (v & sign(e));
    const u32 low = static_cast<u32>(u) * d[0] + static_cast<u32>(v) * e[0];
    return lift - static_cast<i32>((low * p_inverse + lift) & kDigitMask);
  }

  // (x, y) <- (matrix (x, y) + (into_x, into_y) p) / 2^30, which must be exact.
  LIMBENCH_DEVICE static void transform(Digits& x, Digits& y, const Matrix& matrix, const Digits& p,
                                        i32 into_x, i32 into_y) {
    i64 column_x = 0, column_y = 0;
#pragma unroll
    for (int i = 0; i < kDigits; ++i) {
      column_x += i64{matrix.u} * x[i] + i64{matrix.v} * y[i] + i64{into_x} * p[i];
      column_y += i64{matrix.q} * x[i] + i64{matrix.r} * y[i] + i64{into_y} * p[i];
      LIMBENCH_ASSERT(i > 0 || ((column_x | column_y) & kDigitMask) == 0);
      if (i > 0) {
        x[i - 1] = static_cast<i32>(column_x) & kDigitMask;
        y[i - 1] = static_cast<i32>(column_y) & kDigitMask;
      }
      column_x >>= kDigitBits;
      column_y >>= kDigitBits;
    }
    x[kDigits - 1] = static_cast<i32>(column_x);
    y[kDigits - 1] = static_cast<i32>(column_y);
  }

  // All ones if x is negative, else zero. The conditions below are such masks.
  LIMBENCH_DEVICE static i32 sign(const Digits& x) { return x[kDigits - 1] >> 31; }

  LIMBENCH_DEVICE static void add_if(Digits& x, const Digits& y, i32 condition) {
#pragma unroll
    for (int i = 0; i < kDigits; ++i) x[i] += y[i] & condition;
    carry_through(x);
  }

  LIMBENCH_DEVICE static void negate_if(Digits& x, i32 condition) {
#pragma unroll
    for (int i = 0; i < kDigits; ++i) x[i] = (x[i] ^ condition) - condition;
    carry_through(x);
  }

  LIMBENCH_DEVICE static void carry_through(Digits& x) {
#pragma unroll
    for (int i = 1; i < kDigits; ++i) {
      x[i] += x[i - 1] >> kDigitBits;
      x[i - 1] &= kDigitMask;
    }
  }

  LIMBENCH_DEVICE static bool equals(const Digits& x, i32 small) {
    i32 difference = x[0] ^ small;
#pragma unroll
    for (int i = 1; i < kDigits; ++i) difference |= x[i];
    return difference == 0;
  }

  LIMBENCH_DEVICE static Digits digits_of(const Limbs<N>& x) {
    Digits digits;
#pragma unroll
    for (int i = 0; i < kDigits; ++i) {
      const Limbs<2> pair = x.template slice<2>(i * kDigitBits / 32);
      digits[i] = (u64{pair[1]} << 32 | pair[0]) >> (i * kDigitBits % 32) & kDigitMask;
    }
    return digits;
  }

  // A limb starts at an even bit of a digit, so it ends within the next one.
  LIMBENCH_DEVICE static Limbs<N> limbs_of(const Digits& digits) {
    Limbs<N> x;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const int first = 32 * i / kDigitBits;
      const u64 pair = static_cast<u64>(digits[first + 1]) << kDigitBits | digits[first];
      x[i] = static_cast<u32>(pair >> (32 * i % kDigitBits));
    }
    return x;
  }
};

// Inverts x in any field, through its plain value. Several lanes all do the same work.
template <Field F>
LIMBENCH_DEVICE bool invert(const F& field, typename F::Element& x, const Limbs<F::kWords>& p) {
  Limbs<F::kWords> value = plain(field, x);
  const bool invertible = Inverter<F::kWords>::invert(value, p);
  x = field.load(value.limb);
  return invertible;
}

}  // namespace limbench
