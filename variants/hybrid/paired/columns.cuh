// The 2N columns of a product of limbs below B = 2^Bits, summed in 64-bit integers.
#pragma once

#include "halves.cuh"

namespace limbench::hybrid::paired {

// Every low half is at least 0, and so is the sum of all whole products below any position. So a
// column with its carry is never negative. It is below 2^63, being at most 8N halves below 2^53.
template <int N, int Bits, int Flags>
class Columns {
  static_assert(8 * N <= 1 << 10);

  // A product of either sign has 2B high halves, and a binade holds 2^52. So narrow limbs let
  // several share one double, and limbs of 52 bits must count theirs in twos.
  static constexpr bool kInTwos = Bits == 52;
  static constexpr int kUnit = Bits + kInTwos;
  static constexpr int kSharers = kInTwos || Flags & 8 ? 1 : 1 << (51 - Bits);
  static constexpr double kMiddle = 1.5 * kBinade<kUnit>;

 public:
  LIMBENCH_DEVICE Sum& operator[](int k) { return column_[k]; }

  LIMBENCH_DEVICE void add(int k, const Halves& product) {
    put(k, product.low, 1);
    put(k + 1, product.high, 1);
  }

  // Adds x y B^k, for factors within B of zero.
  LIMBENCH_DEVICE void add_signed(int k, double x, double y) {
    Highs& highs = highs_[k + 1];
    if (highs.sharers == kSharers) highs.flush();
    put(k, by_offset<kUnit>(x, y, highs.shared), 1 + kInTwos);
    ++highs.sharers;
  }

  // The sum of column k, once all its terms are in and the columns below have been taken.
  LIMBENCH_DEVICE u64 take(int k) {
    highs_[k].flush();
    if (weight_[k]) column_[k] += Sum::of(small_[k]);
    column_[k] += kInTwos ? highs_[k].sum.twice() : highs_[k].sum;
    // A bias has no low word, and a carry no high word. So they make one term.
    const u64 correction = 0 - column_[k].bias;
    LIMBENCH_ASSERT(static_cast<u32>(correction) == 0);
    const u64 sum = ptx::add_long(column_[k].bits, ptx::long_of_words(correction >> 32, carry_));
    LIMBENCH_ASSERT(sum >> Bits >> 31 == 0 && sum >> 63 == 0);
    carry_ = sum >> Bits;
    return sum;
  }

 private:
  double small_[2 * N];
  int weight_[2 * N]{};
  static constexpr int kRoom = Flags & 128 && Bits < 51 ? 4 : 1 << (53 - Bits);
  LIMBENCH_DEVICE void put(int k, const Sum& s, int weight) {
    if (!(Flags & 64) || s.bias != 0 || weight >= kRoom) return column_[k] += s;
    small_[k] = weight_[k] ? small_[k] + ptx::double_of(s.bits) : ptx::double_of(s.bits);
    if ((weight_[k] += weight) == kRoom) {
      column_[k] += Sum::of(small_[k]);
      weight_[k] = 0;
    }
  }

  struct Highs {
    double shared = kMiddle;
    int sharers = 0;
    Sum sum;

    LIMBENCH_DEVICE void flush() {
      if (sharers > 0) sum += Sum::of(shared, kMiddle);
      shared = kMiddle;
      sharers = 0;
    }
  };

  Sum column_[2 * N];
  Highs highs_[2 * N];
  u32 carry_ = 0;
};

}  // namespace limbench::hybrid::paired
