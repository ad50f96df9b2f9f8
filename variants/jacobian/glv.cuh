// The method of Gallant, Lambert and Vanstone (2001), which halves the doublings where a = 0.
//
// There (x, y) -> (beta x, y) is a map w with w^2 + w + 1 = 0, and on the n points it multiplies by
// some lambda. So k P = k0 P + k1 w(P) for any k0 + k1 lambda = k, and both can be half as long.
//
// Nothing is typed in. The Frobenius map is (t + f sqrt(-3)) / 2 = c + f w, where t = p + 1 - n,
// 4p = t^2 + 3f^2 and c = (t + f) / 2. It sends the differential to zero, so c + f beta = 0 modulo
// p. It fixes the points, so u = (c - 1, f) has u0 + u1 lambda = 0 modulo n. So has its product
// with w, v = (-f, c - 1 - f), and the two span all such pairs, since their determinant is n.
#pragma once

#include <utility>

#include "digits.cuh"
#include "integers.hpp"
#include "limbench/curves/curve.cuh"
#include "sos/product.cuh"

namespace limbench::jacobian {

template <int N>
class Endomorphism {
  // A half and its sign fit this many limbs, and it is computed modulo their range.
  static constexpr int H = N / 2 + 1;
  using Half = Limbs<H>;
  using Wide = Integer<2 * N + 2>;

 public:
  // No coordinate of u or v exceeds 2 sqrt(n / 3), and a half is within 1.001 (|u| + |v|). Before
  // the last window, the argument of digits.cuh holds for windows of three bits or more: a pair
  // with x0 + x1 lambda = 0 has x0^2 - x0 x1 + x1^2 >= n.
  static constexpr int kHalfBits = 16 * N + 2;

  Endomorphism() = default;

  explicit Endomorphism(const CurveNumbers<N>& curve) {
    const Wide p = curve.p, n = curve.n, t = p + 1 - n;
    const Wide f =
        Wide::greatest(16 * N + 1, [&](const Wide& x) { return !(p * 4 < t * t + x * x * 3); });
    require(p * 4 == t * t + f * f * 3, "n is not the order of a curve with a = 0");
    const Wide c = quotient(t + f, 2);
    const Wide basis[2][2] = {{c - 1, f}, {-f, c - 1 - f}};

    // (k, 0) is k v1 / n times u, less k u1 / n times v. Each vector takes the sign that makes its
    // coefficient positive.
    Wide scale;
    scale.limbs[N + 1] = 1;
    const Wide numerators[2] = {basis[1][1], -basis[0][1]};
    for (int i = 0; i < 2; ++i) {
      const Wide sign = numerators[i].negative() ? -Wide{1} : 1;
      ratio_[i] = quotient(sign * numerators[i] * scale, n).limbs.template slice<N + 1>();
      for (int j = 0; j < 2; ++j) basis_[i][j] = (sign * basis[i][j]).limbs.template slice<H>();
    }

    // beta = -c / f modulo p, by Euclid's algorithm.
    Wide upper = p, lower = f, of_upper = 0, of_lower = -c;
    while (lower != 0) {
      const Wide times = quotient(upper, lower);
      upper = std::exchange(lower, upper - times * lower);
      of_upper = std::exchange(of_lower, of_upper - times * of_lower);
    }
    const Wide remainder = of_upper - quotient(of_upper, p) * p;
    beta = (remainder.negative() ? remainder + p : remainder).limbs.template slice<N>();
  }

  // For k in [0, n). Both coefficients are rounded down, and then each may go up by one: the
  // determinant is odd, so exactly one of those four choices makes both halves odd.
  LIMBENCH_DEVICE void split(const Limbs<N>& k, OddDigits<N> (&digits)[2]) const {
    Half halves[2] = {k.template slice<H>(), {}};
#pragma unroll 1
    for (int i = 0; i < 2; ++i) {
      const auto product = sos::Product::wide_mul(k.template slice<N + 1>(), ratio_[i]);
      const Half times = product.template slice<H>(N + 1);
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        halves[j] =
            sub_cc(halves[j], sos::Product::wide_mul(times, basis_[i][j]).template slice<H>());
      }
    }
    const u32 even[2] = {~halves[0][0], ~halves[1][0]};
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const bool up = ((even[0] & basis_[1 - i][1][0]) ^ (even[1] & basis_[1 - i][0][0])) & 1;
#pragma unroll
      for (int j = 0; j < 2; ++j) halves[j] = sub_cc(halves[j], select(up, basis_[i][j], Half{}));
    }
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      const bool negative = halves[j][H - 1] >> 31;
      const Half size = select(negative, sub_cc(Half{}, halves[j]), halves[j]);
      LIMBENCH_ASSERT(size[H - 1] >> kHalfBits % 32 == 0);
      digits[j] = {size.template slice<N>(), negative};
    }
  }

  Limbs<N> beta;

 private:
  // Rounded toward zero, for a positive divisor.
  static Wide quotient(const Wide& dividend, const Wide& divisor) {
    if (dividend.negative()) return -quotient(-dividend, divisor);
    int bits = 1;
    for (Wide bound = divisor; bound < dividend; bound = bound + bound) ++bits;
    return Wide::greatest(bits, [&](const Wide& x) { return !(dividend < x * divisor); });
  }

  Half basis_[2][2];
  Limbs<N + 1> ratio_[2];  // each coefficient for k = 1, times 2^(32(N + 1))
};

}  // namespace limbench::jacobian
