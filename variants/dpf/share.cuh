// Integers in 52-bit limbs, spread over a group of lanes: their carries, and their 32-bit words.
#pragma once

#include "limbench/lanes.cuh"
#include "limbench/ptx/select.cuh"
#include "split.cuh"

namespace limbench::dpf {

// The 52 bits from `position` up of a number of Words words. Bits outside it are zero.
template <int Words>
LIMBENCH_ANYWHERE constexpr u64 limb_at(const u32* words, int position) {
  const auto word = [&](int i) -> u64 { return i >= 0 && i < Words ? words[i] : 0; };
  const int first = position >> 5, skip = position & 31;
  const u64 low = word(first) | word(first + 1) << 32;
  return (low >> skip | word(first + 2) << 32 << (32 - skip)) & kLimbMask;
}

// One lane's K limbs of an integer modulo R = 2^(52 K LaneCount). Lane 0 has the lowest.
//
// Sums are taken limb by limb, and may use the 12 spare bits of each until `carry` clears them.
template <int K, int LaneCount>
struct Share {
  using Group = Lanes<LaneCount>;
  static constexpr int kLimbs = K;
  static constexpr int kLanes = LaneCount;
  static constexpr int kLaneBits = kLimbBits * K;

  // Each limb is the bits of a double. The type keeps its two words in a pair of registers, ready
  // for the next product; as integers they are moved there at every trip of a loop.
  double limb[K];

  LIMBENCH_DEVICE u64 operator[](int i) const { return ptx::bits_of(limb[i]); }

  // Limb i of this lane is limb_of(i).
  template <class Function>
  LIMBENCH_DEVICE static Share of(const Function& limb_of) {
    Share x;
#pragma unroll
    for (int i = 0; i < K; ++i) x.set(i, limb_of(i));
    return x;
  }

  LIMBENCH_DEVICE static Share one() {
    return of([](int i) { return i == 0 && Group::index() == 0; });
  }

  LIMBENCH_DEVICE static Share select(bool condition, const Share& a, const Share& b) {
    return of([&](int i) { return ptx::select(condition, a[i], b[i]); });
  }

  // The value that lane `source` of the group holds, counting round from the top to lane 0.
  LIMBENCH_DEVICE static u64 from(int source, u64 value) {
    const u32 low = Group::from(source, static_cast<u32>(value));
    return u64{Group::from(source, static_cast<u32>(value >> 32))} << 32 | low;
  }

  LIMBENCH_DEVICE Share operator+(const Share& other) const {
    return of([&](int i) { return (*this)[i] + other[i]; });
  }

  // R - x, for carried limbs.
  LIMBENCH_DEVICE Share complement() const {
    return of([&](int i) { return (*this)[i] ^ kLimbMask; }) + one();
  }

  // Brings every limb below 2^52. Returns the multiple of R that falls off the top.
  LIMBENCH_DEVICE u32 carry() {
    const u32 own = ripple(0);
    if constexpr (LaneCount == 1) return own;

    // With its neighbour's carry a lane overflows once more, or would with another 1, or neither.
    // Adding the ballots runs each overflow through the lanes that pass it on.
    const u32 incoming = Group::from_below(own);
    u64 upper = kLimbMask;
#pragma unroll
    for (int i = 1; i < K; ++i) upper &= (*this)[i];
    const u64 lowest = ptx::select(upper == kLimbMask, (*this)[0] + incoming, u64{0});
    const u32 overflows = Group::ballot(lowest > kLimbMask);
    const u32 passes = Group::ballot(lowest == kLimbMask);
    const u32 receives = ((overflows << 1) + passes) ^ passes;
    return Group::from(LaneCount - 1, own + ripple(incoming + (receives >> Group::index() & 1)));
  }

  // The number at `words`, times 2^shift.
  template <int Words>
  LIMBENCH_DEVICE static Share read(const u32* words, int shift = 0) {
    const int start = Group::index() * kLaneBits - shift;
    return of([&](int i) { return limb_at<Words>(words, start + kLimbBits * i); });
  }

  // A lane writes the words that start in its limbs. The last may end in the next lane's.
  template <int Words>
  LIMBENCH_DEVICE void write(u32* words) const {
    const u64 next = Group::from_above(static_cast<u32>((*this)[0]));
    const auto extended = [&](int i) { return i < K ? (*this)[i] : i == K ? next : 0; };
    const auto word_at = [&](int position) {
      const int i = position / kLimbBits, skip = position % kLimbBits;
      return static_cast<u32>(extended(i) >> skip | extended(i + 1) << (kLimbBits - skip));
    };
    const int start = Group::index() * kLaneBits;
    const int first = ceil_div(start, 32), skip = 32 * first - start;
#pragma unroll
    for (int i = 0; i < ceil_div(kLaneBits, 32); ++i) {
      const u64 pair = u64{word_at(32 * i + 32)} << 32 | word_at(32 * i);
      if (32 * i + skip < kLaneBits && first + i < Words) words[first + i] = pair >> skip;
    }
  }

 private:
  LIMBENCH_DEVICE void set(int i, u64 bits) { limb[i] = ptx::double_of_words(bits >> 32, bits); }

  LIMBENCH_DEVICE u32 ripple(u32 carry) {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      LIMBENCH_ASSERT((*this)[i] >> 63 == 0);
      const u64 sum = (*this)[i] + carry;
      set(i, sum & kLimbMask);
      carry = sum >> kLimbBits;
    }
    return carry;
  }
};

}  // namespace limbench::dpf
