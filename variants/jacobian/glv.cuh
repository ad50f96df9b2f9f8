// The method of Gallant, Lambert and Vanstone (2001), which halves the doublings where a = 0.
//
// There (x, y) -> (beta x, y) is a map w with w^2 + w + 1 = 0, and on the n points it multiplies by
// some lambda. So k P = k0 P + k1 w(P) for any k0 + k1 lambda = k, and both can be half as long.
//
// Nothing is typed in. The Frobenius map is (t + f sqrt(-3)) / 2 = c + f w, where t = p + 1 - h n,
// 4p = t^2 + 3f^2 and c = (t + f) / 2. It sends the differential to zero, so c + f beta = 0 modulo
// p. It fixes the points, so u = (c - 1, f) has u0 + u1 lambda = 0 modulo n. So has its product
// with w, v = (-f, c - 1 - f), and the two span all such pairs, since their determinant is n. With
// a cofactor h it is h n, and the common divisor of that pair and n takes the place of u.
#pragma once

#include <utility>

#include "digits.cuh"
#include "integers.hpp"
#include "limbench/curves/curve.cuh"
#include "sos/product.cuh"

namespace limbench::jacobian {

// What the host derives from the curve.
template <int N>
class Lattice {
 public:
  using Wide = Integer<2 * N + 2>;

  // a + b w.
  struct Pair {
    Wide a, b;

    Pair turned() const { return {-b, a - b}; }
  };

  Lattice(const CurveNumbers<N>& curve, const Limbs<N>& cofactor) {
    const Wide p = curve.p, n = curve.n, t = p + 1 - n * cofactor;
    const Wide f =
        Wide::greatest(16 * N + 1, [&](const Wide& x) { return !(p * 4 < t * t + x * x * 3); });
    require(p * 4 == t * t + f * f * 3, "h n is not the order of a curve with a = 0");
    const Wide c = (t + f) / 2;
    u = {c - 1, f};
    if (cofactor != Limbs<N>{1}) u = common_divisor(u, {n, 0});
    require(norm(u) == n, "n must be a prime that does not divide h");

    // beta = -c / f modulo p, by Euclid's algorithm.
    Wide upper = p, lower = f, of_upper = 0, of_lower = -c;
    while (lower != 0) {
      const Wide times = upper / lower;
      upper = std::exchange(lower, upper - times * lower);
      of_upper = std::exchange(of_lower, of_upper - times * of_lower);
    }
    const Wide remainder = of_upper - of_upper / p * p;
    beta = (remainder.negative() ? remainder + p : remainder).limbs.template slice<N>();
  }

  Pair u;
  Limbs<N> beta;

 private:
  static Wide norm(const Pair& x) { return x.a * x.a - x.a * x.b + x.b * x.b; }

  static Pair product(const Pair& x, const Pair& y) {
    return {x.a * y.a - x.b * y.b, x.a * y.b + x.b * y.a - x.b * y.b};
  }

  // Euclid's algorithm again. Rounding each coordinate leaves at most 3/4 of the divisor's norm.
  static Pair common_divisor(Pair upper, Pair lower) {
    for (Wide size; (size = norm(lower)) != 0;) {
      const auto rounded = [&](const Wide& x) {
        return (x * 2 + (x.negative() ? -size : size)) / (size * 2);
      };
      const Pair scaled = product(upper, {lower.a - lower.b, -lower.b});
      const Pair taken = product(lower, {rounded(scaled.a), rounded(scaled.b)});
      upper = std::exchange(lower, {upper.a - taken.a, upper.b - taken.b});
    }
    return upper;
  }
};

// For an n of at most OrderBits bits.
template <int N, int OrderBits>
class Endomorphism {
  // A half and its sign fit this many limbs, and it is computed modulo their range.
  static constexpr int H = N / 2 + 1;
  using Wide = typename Lattice<N>::Wide;

 public:
  using Half = Limbs<H>;

  // No coordinate of u or v exceeds 2 sqrt(n / 3), and a half is within 1.001 (|u| + |v|). Before
  // the last window, the argument of digits.cuh holds for windows of three bits or more: a pair
  // with x0 + x1 lambda = 0 has x0^2 - x0 x1 + x1^2 >= n.
  static constexpr int kHalfBits = ceil_div(OrderBits, 2) + 2;

  Endomorphism() = default;

  Endomorphism(const Lattice<N>& lattice, const Wide& n) : beta(lattice.beta) {
    const auto u = lattice.u, v = u.turned();
    const Wide basis[2][2] = {{u.a, u.b}, {v.a, v.b}};

    // (k, 0) is k v1 / n times u, less k u1 / n times v. Each vector takes the sign that makes its
    // coefficient positive.
    Wide scale;
    scale.limbs[N + 1] = 1;
    const Wide numerators[2] = {basis[1][1], -basis[0][1]};
    for (int i = 0; i < 2; ++i) {
      const Wide sign = numerators[i].negative() ? -Wide{1} : 1;
      ratio_[i] = (sign * numerators[i] * scale / n).limbs.template slice<N + 1>();
      for (int j = 0; j < 2; ++j) basis_[i][j] = (sign * basis[i][j]).limbs.template slice<H>();
    }
  }

  // For k in [0, n), in two's complement. With Nearest the coefficients of u and v are rounded to
  // within 1/2 + 2^-32, and |k0 + k1 w| is at most about sqrt(3 n) / 2. Else they are rounded down.
  template <bool Nearest>
  LIMBENCH_DEVICE void reduce(const Limbs<N>& k, Half (&halves)[2]) const {
    halves[0] = k.template slice<H>(), halves[1] = {};
#pragma unroll 1
    for (int i = 0; i < 2; ++i) {
      const auto product = sos::Product::wide_mul(k.template slice<N + 1>(), ratio_[i]);
      Half times = product.template slice<H>(N + 1);
      if constexpr (Nearest) times = add_cc(times, Half{product[N] >> 31});
#pragma unroll
      for (int j = 0; j < 2; ++j) {
        halves[j] =
            sub_cc(halves[j], sos::Product::wide_mul(times, basis_[i][j]).template slice<H>());
      }
    }
  }

  // For k in [0, n). Both coefficients are rounded down, and then each may go up by one: the
  // determinant is odd, so exactly one of those four choices makes both halves odd.
  LIMBENCH_DEVICE void split(const Limbs<N>& k, OddDigits<N> (&digits)[2]) const {
    Half halves[2];
    reduce<false>(k, halves);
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
      LIMBENCH_ASSERT(bit_length(size) <= kHalfBits);
      digits[j] = {size.template slice<N>(), negative};
    }
  }

  Limbs<N> beta;

 private:
  Half basis_[2][2];
  Limbs<N + 1> ratio_[2];  // each coefficient for k = 1, times 2^(32(N + 1))
};

}  // namespace limbench::jacobian
