// Numbers in ten signed limbs of 26 bits, which leave room for sums that do not carry.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/cooperate.cuh"

namespace limbench::right_to_left {

inline constexpr int kLimbs = 10, kLimbBits = 26;
inline constexpr int kTopBits = 256 - (kLimbs - 1) * kLimbBits;
inline constexpr i32 kRadix = 1 << kLimbBits, kLimbMask = kRadix - 1;

using Plain = Limbs<8>;

// Limbs 2j and 2j + 1, which one instruction loads.
struct alignas(8) Pair {
  i32 even, odd;
};

struct Number {
  Pair pairs[kLimbs / 2];

  LIMBENCH_ANYWHERE i32 operator[](int i) const {
    return i % 2 ? pairs[i / 2].odd : pairs[i / 2].even;
  }
  LIMBENCH_ANYWHERE void set(int i, i32 limb) {
    (i % 2 ? pairs[i / 2].odd : pairs[i / 2].even) = limb;
  }

  LIMBENCH_DEVICE Number operator-() const {
    Number opposite;
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) opposite.set(i, -(*this)[i]);
    return opposite;
  }

  LIMBENCH_ANYWHERE static Number of(const Plain& x) {
    Number number;
#pragma unroll
    for (int i = 0; i < kLimbs; ++i) {
      const Limbs<2> words = x.slice<2>(i * kLimbBits / 32);
      number.set(i, (u64{words[1]} << 32 | words[0]) >> (i * kLimbBits % 32) & kLimbMask);
    }
    return number;
  }
};

// A number's place in shared memory, where all of a block's numbers lie in one array.
using Slot = int;

LIMBENCH_DEVICE Number& at(Slot slot) { return static_cast<Number*>(ptx::shared_memory())[slot]; }

LIMBENCH_DEVICE int lane_in_warp() { return ptx::thread_in_block() % kWarpThreads; }

// The whole warp calls these, with the same number.
LIMBENCH_DEVICE void put(Slot slot, const Number& x) {
  ptx::sync_warp();
  if (lane_in_warp() == 0) at(slot) = x;
  ptx::sync_warp();
}
LIMBENCH_DEVICE void put(Slot slot, const Plain& x) { put(slot, Number::of(x)); }

template <int N>
LIMBENCH_DEVICE bool below(const Limbs<N>& a, const Limbs<N>& b) {
  sub_cc(a, b);
  return ptx::subc(0, 0) != 0;
}

LIMBENCH_DEVICE bool is_zero(const Plain& x) { return !below(Plain{}, x); }

// The residue in [0, m), for a modulus just below 2^256, and any limbs. The top limb tells the
// nearest multiple of m well enough to leave less than m either way.
LIMBENCH_DEVICE Plain canonical(const Number& x, const Plain& m) {
  const i32 multiple = (x[kLimbs - 1] + (1 << (kTopBits - 1))) >> kTopBits;
  const Number modulus = Number::of(m);
  Limbs<9> rest{};
  i64 column = 0;
#pragma unroll
  for (int i = 0; i < kLimbs; ++i) {
    column = (column >> kLimbBits) + (x[i] - i64{multiple} * modulus[i]);
    const u64 bits = static_cast<u64>(i < kLimbs - 1 ? column & kLimbMask : column)
                     << (i * kLimbBits % 32);
    rest[i * kLimbBits / 32] |= static_cast<u32>(bits);
    rest[i * kLimbBits / 32 + 1] |= static_cast<u32>(bits >> 32);
  }
  return add_if_negative(rest.slice<8>(), rest[8], m);
}

}  // namespace limbench::right_to_left
