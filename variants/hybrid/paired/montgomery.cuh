// Montgomery's product in columns, with two limb products for the price of one.
#pragma once

#include "digits.cuh"
#include "halves.cuh"

namespace limbench::hybrid::paired {

template <int N>
struct Modulus {
  double fraction[N];          // p / B
  double inverse_fraction[N];  // 1 / B mod p, over B
  double difference[N][N];     // inverse[j] - inverse[i]
  u64 minus_inverse;
};

template <class Number, int Flags>
class Montgomery {
  static constexpr int N = Number::kLimbs;
  static constexpr int W = Number::kBits;
  static constexpr bool kTight = W == 52;
  static constexpr bool kPairProduct = Flags & 1, kPairReduction = Flags & 2;
  static constexpr int kLift = 1022;
  static constexpr int kScale = 2 * kSubnormal + kLift + 52;

 public:
  LIMBENCH_DEVICE static Number mul(const Number& a, const Number& b, const Modulus<N>& p) {
    double x[N], y[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      x[i] = ptx::mul_rz(a.limb[i], kTwoTo<52>);
      y[i] = ptx::mul_rz(b.limb[i], kTwoTo<kLift>);
    }
    const auto product = [&](int i, int j) {
      if constexpr (kTight) return by_underflow<W>(a.limb[i], x[i], y[j]);
      return signed_product(x[i], y[j]);
    };
    Montgomery sum;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if constexpr (kPairProduct) {
        add(sum.diagonal_ + i, product(i, i));
#pragma unroll
        for (int j = i + 1; j < N; ++j) add(sum.column_ + i + j, signed_product(x[i] - x[j], y[j] - y[i]));
      } else {
#pragma unroll
        for (int j = 0; j < N; ++j) add(sum.column_ + i + j, product(i, j));
      }
      sum.template reduce<kPairReduction>(i, p);
    }
    return sum.result();
  }

  LIMBENCH_DEVICE static Number sqr(const Number& a, const Modulus<N>& p) {
    double x[N], y[N], twice[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      x[i] = ptx::mul_rz(a.limb[i], kTwoTo<52>);
      y[i] = ptx::mul_rz(a.limb[i], kTwoTo<kLift>);
      twice[i] = ptx::mul_rz(a.limb[i], kTwoTo<kLift + 1>);
    }
    Montgomery sum;
#pragma unroll
    for (int i = 0; i < N; ++i) {
#pragma unroll
      for (int j = i; j < N; ++j) {
        const double other = j == i ? y[j] : twice[j];
        add(sum.column_ + i + j, kTight ? by_underflow<W>(a.limb[i], x[i], other) : signed_product(x[i], other));
      }
      sum.template reduce<kPairReduction>(i, p);
    }
    return sum.result();
  }

 private:
  LIMBENCH_DEVICE static Halves signed_product(double x, double y) {
    const Halves halves = by_offset<W + kTight, kSubnormal>(x, y);
    return {halves.low, kTight ? halves.high + halves.high : halves.high};
  }

  LIMBENCH_DEVICE static void add(Term* column, const Halves& product) {
    column[0] += product.low;
    column[1] += product.high;
  }

  LIMBENCH_DEVICE u64 settle(int k) {
    const u64 lent = (k < 2 * N - 1 ? Number::kBase : 0) - (k > 0);
    const u64 sum = column_[k].value() + (kPairProduct || kPairReduction ? lent : 0);
    LIMBENCH_ASSERT(sum >> 63 == 0);
    if (k < 2 * N - 1) column_[k + 1] += {sum >> W};
    return sum;
  }

  template <bool Pair>
  LIMBENCH_DEVICE void reduce(int i, const Modulus<N>& p) {
    running_ += diagonal_[i];
    column_[i] += running_;
    if (i == N - 1) column_[i] += {Number::kMask};
    const u64 lowest = settle(i);
    if (i < N - 1) {
      const double q = q_[i] = Digits<1, W>::of([&](int) { return lowest & Number::kMask; }).limb[0];
      const double raised = ptx::mul_rz(q, kTwoTo<W>);
#pragma unroll
      for (int j = 0; j < N; ++j) {
        if (!Pair || j == N - 1) {
          add(column_ + i + j + 1, by_underflow<W>(q, raised, p.inverse_fraction[j]));
        } else if (j == i) {
          add(own_ + i, by_underflow<W>(q, raised, p.inverse_fraction[j]));
        } else if (j < i) {
          add(column_ + i + j + 1, signed_product(q_[j] - q, p.difference[j][i]));
        }
      }
    } else {
      const u32 low = lowest, high = lowest >> 32, n_low = p.minus_inverse, n_high = p.minus_inverse >> 32;
      const u64 wide = u64{low} * n_low + p.minus_inverse;
      const u32 upper = static_cast<u32>(wide >> 32) + low * n_high + high * n_low;
      const double q = ptx::double_of_words(upper & Number::kMask >> 32, wide);
      const double raised = ptx::mul_rz(q, kTwoTo<W>);
#pragma unroll
      for (int j = 0; j < N; ++j) add(column_ + i + j, by_underflow<W>(q, raised, p.fraction[j]));
    }
    running_ += own_[i];
    prefix_[i] = running_;
  }

  LIMBENCH_DEVICE Number result() {
    const Term total = running_ + diagonal_[N];
    return Number::of([&](int i) {
      column_[N + i] += i < N - 1 ? total - prefix_[i] : diagonal_[N];
      return i < N - 1 ? settle(N + i) & Number::kMask : settle(N + i);
    });
  }

  Term column_[2 * N], diagonal_[N + 1], own_[N], prefix_[N], running_;
  double q_[N];
};

}  // namespace limbench::hybrid::paired
