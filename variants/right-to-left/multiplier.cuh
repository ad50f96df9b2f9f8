// Six products at a time modulo p = 2^256 - 2^32 - 977, on one warp, with five lanes to each.
//
// Operands and results lie in shared memory. A sum does not carry, so it costs little.
//
// Ranges. Limb i of a product is at most limb_bound(i) in size, as is that of any Number::of. A
// sum's weight is how many times that bound it may reach. An operand's may be up to 12, and the two
// weights of a product may multiply to 100. A column of the product then stays below 2^63.
#pragma once

#include "limbench/ptx/accumulate.cuh"
#include "limbench/ptx/schedule.cuh"
#include "number.cuh"

namespace limbench::right_to_left {

inline constexpr int kGroups = 6, kGroupLanes = kLimbs / 2;

LIMBENCH_ANYWHERE constexpr i32 limb_bound(int i) {
  if (i == kLimbs - 1) return (1 << kTopBits) / 8 * 10;
  return kRadix / 8 * (i == 0 ? 12 : i == 1 ? 20 : i % 2 == 1 ? 11 : 9);
}

// A term that a formula leaves out is zero times the first slot.
struct Term {
  int times = 0;
  Slot slot = 0;
};

template <int Terms>
struct Sum {
  Slot target;
  Term terms[Terms];
};

struct Product {
  Slot target, left, right;
};

// A step is up to six sums, or up to six products. Each group of lanes picks its own once, and can
// then take the step many times. No target may be an operand in the same step. The whole warp makes
// every call.
class Multiplier {
 public:
  // Three groups lie in each half of the warp, since shared memory serves pairs by halves. The
  // lane that is left over repeats its neighbour's work, as a group that is left over does.
  LIMBENCH_DEVICE Multiplier() {
    const int half = lane_in_warp() / 16, place = std::min(lane_in_warp() % 16, 14);
    group_ = 3 * half + place / kGroupLanes;
    lane_ = ptx::kept(place % kGroupLanes);
    const auto back = [&](int i) { return lane_ - i + (lane_ < i ? kGroupLanes : 0); };
    below_ = ptx::kept(16 * half + place - lane_ + back(1));
    two_below_ = ptx::kept(16 * half + place - lane_ + back(2));
#pragma unroll
    for (int i = 0; i < kGroupLanes; ++i) turns_[i] = ptx::kept(back(i) * sizeof(Pair));
    odd_bits_ = ptx::kept(lane_ == kGroupLanes - 1 ? kTopBits : kLimbBits);
    odd_centre_ = ptx::kept((1 << odd_bits_) + (lane_ == 0 ? kRadix / 2 : 0));
    top_bits_ = ptx::kept((lane_ == kGroupLanes - 2 ? kTopBits : kLimbBits) - 16);
  }

  LIMBENCH_DEVICE int group() const { return group_; }

  template <int Count>
  LIMBENCH_DEVICE Product own(const Product (&step)[Count]) const {
    return {pick(step, [](const Product& each) { return each.target; }),
            pick(step, [](const Product& each) { return each.left; }),
            pick(step, [](const Product& each) { return each.right; })};
  }

  template <int Terms, int Count>
  LIMBENCH_DEVICE Sum<Terms> own(const Sum<Terms> (&step)[Count]) const {
    Sum<Terms> sum{pick(step, [](const Sum<Terms>& each) { return each.target; })};
#pragma unroll
    for (int i = 0; i < Terms; ++i) {
      sum.terms[i] = {pick(step, [i](const Sum<Terms>& each) { return each.terms[i].times; }),
                      pick(step, [i](const Sum<Terms>& each) { return each.terms[i].slot; })};
    }
    return sum;
  }

  LIMBENCH_DEVICE void multiply(const Product& own) const {
    const Pair result = product(at(own.left), at(own.right));
    LIMBENCH_ASSERT(std::abs(result.even) <= limb_bound(2 * lane_));
    LIMBENCH_ASSERT(std::abs(result.odd) <= limb_bound(2 * lane_ + 1));
    at(own.target).pairs[lane_] = result;
    ptx::sync_warp();
  }

  // Several steps that do not depend on each other share one trip through shared memory.
  template <int... Terms>
  LIMBENCH_DEVICE void add(const Sum<Terms>&... own) const {
    [&](const auto... shares) { ((at(own.target).pairs[lane_] = shares), ...); }(share_of(own)...);
    ptx::sync_warp();
  }

 private:
  // Columns k and k + 10 of a product.
  struct Column {
    i64 low, high;
  };

  template <class Each, int Count, class Member>
  LIMBENCH_DEVICE int pick(const Each (&step)[Count], const Member& member) const {
    static_assert(Count <= kGroups);
    int chosen = member(step[0]);
#pragma unroll
    for (int g = 1; g < Count; ++g) chosen += (group_ == g) * (member(step[g]) - member(step[0]));
    return ptx::kept(chosen);
  }

  template <int Terms>
  LIMBENCH_DEVICE Pair share_of(const Sum<Terms>& sum) const {
    Pair share{};
#pragma unroll
    for (const Term& term : sum.terms) {
      const Pair pair = at(term.slot).pairs[lane_];
      share = {share.even + term.times * pair.even, share.odd + term.times * pair.odd};
    }
    return share;
  }

  // Lane j has columns 2j and 2j + 1 of the cyclic product, with ten terms each. Taken from the top
  // limb of a down, the first terms are those that wrapped round. So a copy of the running sum at
  // the right moment is the high column.
  template <bool Odd>
  LIMBENCH_DEVICE Column column(const Number& a, const Pair (&turned)[kGroupLanes]) const {
    i64 both = 0, high = 0;
#pragma unroll
    for (int i = kGroupLanes - 1; i >= 0; --i) {
      const bool first = i == kGroupLanes - 1;
      if (Odd && !first) high = lane_ == i ? both : high;
      ptx::accumulate(both, a.pairs[i].odd, Odd ? turned[i].even : turned[first ? 0 : i + 1].odd);
      if (!Odd) high = lane_ == i || first ? both : high;
      ptx::accumulate(both, a.pairs[i].even, Odd ? turned[i].odd : turned[i].even);
    }
    return {static_cast<i64>(static_cast<u64>(both) - high), high};
  }

  // Each column is folded as low + 2^260 high, where 2^260 = 15632 + 1024 B modulo p, for B = 2^26.
  // A column's upper word weighs 64 B. What overflows a lane's two limbs goes to the next lane, and
  // from the last lane to the first, times 2^256 = 977 + 64 B.
  LIMBENCH_DEVICE Pair product(const Number a, const Number& b) const {
    constexpr u32 kFold = 15632;
    const bool last = lane_ == kGroupLanes - 1;
    const auto lower = [](i64 x) { return static_cast<u32>(x); };
    const auto upper = [](i64 x) { return static_cast<i32>(x >> 32); };
    Pair turned[kGroupLanes];  // pair i is b's pair j - i, cyclically
#pragma unroll
    for (int i = kGroupLanes - 1; i >= 0; --i) {
      turned[i] = *reinterpret_cast<const Pair*>(reinterpret_cast<const u8*>(&b) + turns_[i]);
    }

    // Each limb ends as a sum of unsigned pieces. What centres it is added first and taken last.
    Column odd = column<true>(a, turned);
    odd.low += odd_centre_;
    Column even = column<false>(a, turned);
    even.low += kRadix;

    // Column 19 is empty, so the last lane folds the upper word of column 9 in its stead. Part of
    // this word lands two lanes on, as does the upper word of column 18.
    const i32 top = upper(last ? odd.low : odd.high);
    const i32 far = from(two_below_, (top >> top_bits_) + (last ? upper(even.high) : 0));

    // The sums for this lane's limbs, and for the next lane's.
    i64 first = even.low, second = lower(odd.low), third = 0;
    ptx::accumulate(first, lower(even.high), kFold);
    ptx::accumulate(second, lower(odd.high), kFold);
    ptx::accumulate(second, lower(even.high), 1024u);
    ptx::accumulate(second, upper(even.high), i32{64 * kFold});
    second += first >> kLimbBits;
    const i32 carry = static_cast<i32>(second >> odd_bits_);
    ptx::accumulate(third, upper(odd.low), last ? 0 : 64);
    ptx::accumulate(third, lower(odd.high), 1024u);
    ptx::accumulate(third, top, i32{64 * kFold});
    ptx::accumulate(third, upper(even.high), last ? 65536 * i32{kFold} : 65536);
    ptx::accumulate(third, carry, last ? 977 : 1);
    const i32 fourth = static_cast<i32>(third >> kLimbBits) +
                       ((top & ((1 << top_bits_) - 1)) << 16) + carry * (last ? 64 : 0);
    const Pair near{from(below_, third & kLimbMask), from(below_, fourth)};

    // What comes to the first lane from two below is a multiple of 2^256, and needs a carry.
    const i32 landed = far * (lane_ == 0 ? 977 : 1) + kRadix / 2;
    const Pair own{static_cast<i32>(first & kLimbMask) + (landed & kLimbMask) - 3 * kRadix / 2,
                   static_cast<i32>(second & ((1 << odd_bits_) - 1)) + (landed >> kLimbBits) +
                       far * (lane_ == 0 ? 64 : 0) - odd_centre_};
    return {own.even + near.even, own.odd + near.odd};
  }

  LIMBENCH_DEVICE static i32 from(int lane, i32 value) {
    return ptx::shuffle(value, lane, kWarpThreads);
  }

  int group_, lane_;        // lane_ is its place in the group
  int below_, two_below_;   // the lanes of the warp that lie so far down in the group, cyclically
  int turns_[kGroupLanes];  // the same for pairs, in bytes
  int odd_bits_;            // the width of this lane's odd limb,
  int odd_centre_;          // and the middle of the range of its pieces
  int top_bits_;            // how many bits of `top` stay in the next lane
};

}  // namespace limbench::right_to_left
