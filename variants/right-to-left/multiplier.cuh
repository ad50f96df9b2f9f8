// Six products at a time modulo p = 2^256 - 2^32 - 977, on one warp, with five lanes to each.
//
// Operands and results lie in shared memory. Sums do not carry, so they cost far less than
// products.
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
  return kRadix / 8 * (i == 1 ? 20 : i % 2 == 1 ? 11 : 8);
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
// then take the step many times. No target may be an operand in the same step.
class Multiplier {
 public:
  // Three groups lie in each half of the warp, since shared memory serves pairs by halves. The
  // lane that is left over repeats its neighbour's work, as a group that is left over does.
  LIMBENCH_DEVICE Multiplier() {
    const int half = lane_in_warp() / 16, place = std::min(lane_in_warp() % 16, 14);
    group_ = 3 * half + place / kGroupLanes;
    lane_ = ptx::kept(place % kGroupLanes);
    below_ = ptx::kept(16 * half + place + (lane_ == 0 ? kGroupLanes - 1 : -1));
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
  // Lane j's columns 2j and 2j + 1 of a product, or those that lie ten limbs further up.
  struct Columns {
    i64 even, odd;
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

  // Every lane has ten terms for each of its two columns of the cyclic product. Taken from the top
  // limb of a down, the first of them are those that wrapped round, so a copy of the running sum at
  // the right moment is the high column.
  LIMBENCH_DEVICE Pair product(const Number& a, const Number& b) const {
    Pair turned[kGroupLanes];  // pair i is b's pair j - i, cyclically
#pragma unroll
    for (int i = kGroupLanes - 1; i >= 0; --i) {
      turned[i] = b.pairs[lane_ - i + (lane_ < i ? kGroupLanes : 0)];
    }
    Columns both{}, high{};
#pragma unroll
    for (int i = kGroupLanes - 1; i >= 0; --i) {
      const Pair factor = a.pairs[i];
      if (i < kGroupLanes - 1) high.odd = lane_ == i ? both.odd : high.odd;
      ptx::accumulate(both.even, factor.odd, turned[(i + 1) % kGroupLanes].odd);
      ptx::accumulate(both.odd, factor.odd, turned[i].even);
      high.even = lane_ == i || i == kGroupLanes - 1 ? both.even : high.even;
      ptx::accumulate(both.even, factor.even, turned[i].even);
      ptx::accumulate(both.odd, factor.even, turned[i].odd);
    }
    return reduced({both.even - high.even, both.odd - high.odd}, high);
  }

  // low + 2^260 high, where 2^260 = 15632 + 1024 B modulo p, and B = 2^26. A column's upper word
  // weighs 64 B. What overflows a lane's two limbs goes to the next lane, and from the last lane to
  // the first, times 2^256 = 977 + 64 B.
  LIMBENCH_DEVICE Pair reduced(Columns low, const Columns& high) const {
    constexpr u32 kFold = 15632;
    const bool last = lane_ == kGroupLanes - 1;
    const auto lower = [](i64 column) { return static_cast<u32>(column); };
    const auto upper = [](i64 column) { return static_cast<i32>(column >> 32); };

    // Each limb ends as a sum of unsigned pieces. What centres it is added first and taken last.
    const int odd_bits = last ? kTopBits : kLimbBits;
    const Pair centre{kRadix, (1 << odd_bits) + (lane_ == 0 ? kRadix / 2 : 0)};
    low = {low.even + centre.even, low.odd + centre.odd};

    // Column 19 is empty, so the last lane folds the upper word of column 9 in its stead. Part of
    // this word lands two lanes on, and sets out early.
    const i32 top = upper(last ? low.odd : high.odd);
    const int top_bits = lane_ == kGroupLanes - 2 ? kTopBits - 16 : kLimbBits - 16;
    const i32 early = from_below((top >> top_bits) + (last ? upper(high.even) : 0));

    i64 first = low.even, second = lower(low.odd), third = 0;
    ptx::accumulate(first, lower(high.even), kFold);
    ptx::accumulate(second, lower(high.even), 1024u);
    ptx::accumulate(second, upper(high.even), i32{64 * kFold});
    ptx::accumulate(second, lower(high.odd), kFold);
    second += first >> kLimbBits;
    ptx::accumulate(third, upper(high.even), last ? 65536 * i32{kFold} : 65536);
    ptx::accumulate(third, lower(high.odd), 1024u);
    ptx::accumulate(third, upper(low.odd), last ? 0 : 64);
    ptx::accumulate(third, top, i32{64 * kFold});
    const i32 carry = static_cast<i32>(second >> odd_bits) + early;
    ptx::accumulate(third, carry, last ? 977 : 1);
    const i32 fourth = static_cast<i32>(third >> kLimbBits) +
                       ((top & ((1 << top_bits) - 1)) << 16) + carry * (last ? 64 : 0);

    const Pair arriving{from_below(third & kLimbMask), from_below(fourth)};
    return {static_cast<i32>(first & kLimbMask) - centre.even + arriving.even,
            static_cast<i32>(second & ((1 << odd_bits) - 1)) - centre.odd + arriving.odd};
  }

  LIMBENCH_DEVICE i32 from_below(i32 value) const {
    return ptx::shuffle(value, below_, kWarpThreads);
  }

  int group_, lane_, below_;
};

}  // namespace limbench::right_to_left
