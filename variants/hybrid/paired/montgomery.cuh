// Montgomery's product with two limb products for the price of one. For d_i = x_i y_i,
//
//   x_i y_j + x_j y_i = d_i + d_j + (x_i - x_j)(y_j - y_i).
//
// A difference of doubles is one instruction and has no carry. Each d_i falls into a run of
// columns, so all of them together cost one running sum.
//
// The first N - 1 rows of the reduction replace the lowest limb q by q (1 / B mod p) B. They have no
// quotient to compute, and they pair up like the product's rows and share its running sum. The last
// row is Montgomery's own, which keeps the result small.
#pragma once

#include "columns.cuh"
#include "digits.cuh"

namespace limbench::hybrid::paired {

// With B = 2^Bits, the limbs p_j of p, and the limbs u_j of 1 / B mod p.
template <int N>
struct Modulus {
  double fraction[N];          // p_j / B
  double inverse_fraction[N];  // u_j / B
  double whole[N], inverse_whole[N];
  double difference[N][N];     // u_j - u_i, at [i][j]
  u64 minus_inverse;           // -1 / p mod B
};

// A result is at most a b / R + (1 - 1 / B) p + (1 / B mod p), so below a b / R + 2p.
template <class Number, int Flags>
class Montgomery {
  static constexpr int N = Number::kLimbs;
  static constexpr int kBits = Number::kBits;

 public:
  LIMBENCH_DEVICE static Number mul(const Number& a, const Number& b, const Modulus<N>& p) {
    const Number x = scaled(a), y = scaled(b);
    return Montgomery(p).by_rows(x, y, [&](auto& columns, int i, int j) {
      columns.add_signed(i + j, x.limb[i] - x.limb[j], y.limb[j] - y.limb[i]);
    });
  }

  // Here the product of differences has a known sign, so one binade holds it whatever the limbs.
  LIMBENCH_DEVICE static Number sqr(const Number& a, const Modulus<N>& p) {
    const Number x = scaled(a);
    return Montgomery(p).by_rows(x, x, [&](auto& columns, int i, int j) {
      const double difference = x.limb[i] - x.limb[j];
      if constexpr (kBits == 52 || Flags & 4) {
        columns.add(i + j, halves_from<kBits>(2, difference, -difference));
      } else {
        columns.add_signed(i + j, difference, -difference);
      }
    });
  }

 private:
  static constexpr bool kPair = Flags & 2;
  LIMBENCH_DEVICE explicit Montgomery(const Modulus<N>& p) : p_(p) {}

  // Two limbs so scaled have a product in units of the least subnormal number.
  LIMBENCH_DEVICE static Number scaled(Number x) {
#pragma unroll
    for (int i = 0; i < N; ++i) x.limb[i] = ptx::mul_rz(x.limb[i], kTwoTo<-kSubnormal / 2>);
    return x;
  }

  // The diagonal product of row i falls into columns i to i + N - 1, and that of the reduction's row
  // into the same but the first. So column i takes the running sum as it stands between the two,
  // and column N + i takes all that joins it later.
  template <class AddPair>
  LIMBENCH_DEVICE Number by_rows(const Number& x, const Number& y, const AddPair& add_pair) {
    Sum running, after_row[N];
    Halves diagonal, reduction_diagonal;
#pragma unroll
    for (int i = 0; i < N; ++i) {
#pragma unroll
      for (int j = i + 1; j < N; ++j) add_pair(columns_, i, j);
      running += diagonal.high;
      diagonal = halves_from<kBits>(1, x.limb[i], y.limb[i]);
      running += diagonal.low;
      columns_[i] += running;

      running += reduction_diagonal.high;
      if (i < N - 1) {
        reduction_diagonal = fold_row(i);
        running += reduction_diagonal.low;
      } else {
        last_row();
      }
      after_row[i] = running;
    }
    running += diagonal.high;
    return Number::of([&](int i) {
      columns_[N + i] += i < N - 1 ? running : diagonal.high;
      if (i < N - 1) columns_[N + i] -= after_row[i];
      return i < N - 1 ? columns_.take(N + i) & Number::kMask : columns_.take(N + i);
    });
  }

  // Adds q_i u B^(i + 1) in place of q_i B^i, all but the diagonal product, which it returns.
  LIMBENCH_DEVICE Halves fold_row(int i) {
    const u64 limb = columns_.take(i) & Number::kMask;
    const double q = q_[i] = ptx::double_of_words(limb >> 32, limb);
    const double raised = ptx::mul_rz(q, kTwoTo<kBits>);
    if constexpr (!kPair) {
#pragma unroll
      for (int j = 0; j < N; ++j) columns_.add(i + j + 1, by_underflow<kBits>(q, raised, p_.inverse_fraction[j]));
      return {};
    }
#pragma unroll
    for (int j = 0; j < N; ++j) {
      if (j < i) columns_.add_signed(i + j + 1, q_[j] - q, p_.difference[j][i]);
    }
    columns_.add(i + N, under(q, raised, p_.inverse_fraction[N - 1], p_.inverse_whole[N-1], Flags & 16));
    return under(q, raised, p_.inverse_fraction[i], p_.inverse_whole[i], Flags & 16);
  }

  // The low half of q p_0 only rounds the column up to a multiple of B. Adding B - 1 gives the same
  // carry, and then the limb is one less than it was.
  LIMBENCH_DEVICE void last_row() {
    columns_[N - 1] += Sum{Number::kMask, 0, false};
    const u64 limb = columns_.take(N - 1), n = p_.minus_inverse;
    const u32 low = limb, high = limb >> 32, n_low = n, n_high = n >> 32;
    const u64 wide = u64{low} * n_low + n;
    const u32 upper = static_cast<u32>(wide >> 32) + low * n_high + high * n_low;
    const double q = ptx::double_of_words(upper & Number::kMask >> 32, wide);
    const double raised = ptx::mul_rz(q, kTwoTo<kBits>);
#pragma unroll
    for (int j = 0; j < N; ++j) {
      columns_.add(N - 1 + j, under(q, raised, p_.fraction[j], p_.whole[j], Flags & 32));
    }
  }

  LIMBENCH_DEVICE static Halves under(double q, double raised, double fraction, double whole, bool two) {
    if (!two) return by_underflow<kBits>(q, raised, fraction);
    const double high = ptx::mul_rz(q, fraction);
    return {Sum::of(ptx::fma_rz(q, whole, ptx::mul_rz(high, -kTwoTo<kBits>))), Sum::of(high)};
  }

  const Modulus<N>& p_;
  Columns<N, kBits, Flags> columns_;
  double q_[N];
};

}  // namespace limbench::hybrid::paired
