// Schoolbook products with a lane for each limb, and carries that all lanes make at once.
//
// Every value is an integer below 2^24 in size, which a float holds exactly.
#pragma once

#include <bit>

#include "limbench/balanced.cuh"
#include "limbench/lanes.cuh"

namespace limbench::fp32 {

inline constexpr int kLimbBits = 10;
inline constexpr int kBase = 1 << kLimbBits;
using Digits = Balanced<kLimbBits>;

// Lane j < Count of a group has limb j of a number, or columns j and j + Count of a product. Any
// further lanes hold zeros.
template <int Count>
struct Columns {
  static constexpr int kLanes = std::bit_ceil<unsigned>(Count);
  using Group = Lanes<kLanes>;

  // Carrying twice brings a column of up to 2^24 back to this: 512 + (512 + 2^14) / 1024, or less
  // for the columns below. With unsigned limbs no more than 16 products would fit a column.
  static constexpr int kMaxLimb = 521;
  static constexpr int kMaxColumn = Count * kMaxLimb * kMaxLimb + kMaxLimb;
  static_assert(kMaxColumn < 1 << 24);
  static_assert(kBase / 2 + (kBase / 2 + kMaxColumn / kBase + 1 + kBase / 2) / kBase <= kMaxLimb);

  struct Product {
    float low, high;
  };

  // Entry i is the limb of a number that this lane multiplies by the other operand's limb i.
  struct Rotations {
    float limb[Count];

    LIMBENCH_DEVICE static Rotations of(float x) {
      Rotations all{x};
#pragma unroll
      for (int i = 1; i < Count; ++i) all.limb[i] = rotate(all.limb[i - 1]);
      return all;
    }

    LIMBENCH_DEVICE static Rotations of(const Digits::Number<Count>& x) {
      Rotations all;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        all.limb[i] = used() ? static_cast<int>(x[(Group::index() + Count - i) % Count]) : 0;
      }
      return all;
    }
  };

  LIMBENCH_DEVICE static bool used() { return Group::index() < Count; }

  LIMBENCH_DEVICE static float from(int lane, float x) {
    return std::bit_cast<float>(Group::from(lane, std::bit_cast<u32>(x)));
  }

  // The integer nearest to x, for |x| < 2^22: at this offset a float has no bits for a fraction.
  LIMBENCH_DEVICE static float nearest(float x) { return x + 0x1.8p23f - 0x1.8p23f; }

  // sum + a b.
  LIMBENCH_DEVICE static Product multiply_add(float a, const Rotations& b, Product sum = {}) {
    LIMBENCH_ASSERT(within(a, kMaxLimb) && within(b.limb[0], kMaxLimb));
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const float limb = from(i, a);
      if (i <= Group::index()) {
        sum.low += limb * b.limb[i];
      } else {
        sum.high += limb * b.limb[i];
      }
    }
    LIMBENCH_ASSERT(within(sum.low, kMaxColumn) && within(sum.high, kMaxColumn));
    return sum;
  }

  // One round of carries, modulo R.
  LIMBENCH_DEVICE static float carry(float x) {
    const float incoming = rotate(split(x));
    return Group::index() == 0 ? x : x + incoming;
  }

  // One round of carries. That of the low half enters the high half, and the high half has none.
  LIMBENCH_DEVICE static Product carry(Product x) {
    const float low = rotate(split(x.low)), high = rotate(split(x.high));
    LIMBENCH_ASSERT(Group::index() > 0 || high == 0);
    return Group::index() == 0 ? Product{x.low, x.high + low} : Product{x.low + low, x.high + high};
  }

  LIMBENCH_DEVICE static bool within(float x, int bound) { return -bound <= x && x <= bound; }

 private:
  // The value of the next lower limb's lane, and in lane 0 that of the highest limb.
  LIMBENCH_DEVICE static float rotate(float x) {
    return from(used() ? (Group::index() + Count - 1) % Count : Group::index(), x);
  }

  // Leaves x in [-512, 512], and returns the multiple of the base that it lost.
  LIMBENCH_DEVICE static float split(float& x) {
    const float carry = nearest(x * (1.0f / kBase));
    x -= carry * kBase;
    return carry;
  }
};

}  // namespace limbench::fp32
