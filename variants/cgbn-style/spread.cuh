// Integers spread over a group of lanes: lane t holds digit t in base B = 2^(32L), as L limbs.
//
// A lane adds its own digits, and votes on whether it makes a carry and whether it would pass one
// on. One addition of the two ballots then does for the group what a carry chain does for limbs.
#pragma once

#include <type_traits>

#include "limbench/lanes.cuh"
#include "limbench/limbs.cuh"

namespace limbench::cgbn_style {

template <int LaneCount, int L>
struct Spread {
  using Group = Lanes<LaneCount>;
  using Digit = Limbs<L>;
  static constexpr int kLimbs = L;

  // A whole number: this lane's digit, and in every lane the carry or borrow out of the highest.
  struct Result {
    Digit digit;
    bool overflow;
  };

  // The position of this lane's lowest limb.
  LIMBENCH_DEVICE static int offset() { return Group::index() * L; }

  // From an integer of Words words, padded with zeros.
  template <int Words>
  LIMBENCH_DEVICE static Digit read(const u32* words) {
    Digit digit;
#pragma unroll
    for (int i = 0; i < L; ++i) digit[i] = present<Words>(i) ? words[offset() + i] : 0;
    return digit;
  }

  template <int Words>
  LIMBENCH_DEVICE static void write(u32* words, const Digit& digit) {
#pragma unroll
    for (int i = 0; i < L; ++i) {
      LIMBENCH_ASSERT(present<Words>(i) || digit[i] == 0);
      if (present<Words>(i)) words[offset() + i] = digit[i];
    }
  }

  LIMBENCH_DEVICE static Digit one() { return {Group::index() == 0}; }

  LIMBENCH_DEVICE static Result add(const Digit& a, const Digit& b) {
    const Digit sum = add_cc(a, b);
    return settle_carries(sum, ptx::addc(0, 0) != 0);
  }

  LIMBENCH_DEVICE static Result sub(const Digit& a, const Digit& b) {
    const Digit difference = sub_cc(a, b);
    const bool borrows = ptx::subc(0, 0) != 0;
    if constexpr (LaneCount == 1) return {difference, borrows};
    const Votes borrow = ripple(borrows, every_limb_is(0, difference));
    return {sub_cc(difference, Digit{into_this_lane(borrow)}), out_of_group(borrow)};
  }

  // The number whose digits are digit + excess * B. It must be below 2 * B^LaneCount.
  LIMBENCH_DEVICE static Result gather(const Digit& digit, u32 excess) {
    const bool highest = Group::index() == LaneCount - 1;
    LIMBENCH_ASSERT(!highest || excess <= 1);
    if constexpr (LaneCount == 1) return {digit, excess != 0};
    const Digit sum = add_cc(digit, Digit{Group::from_below(excess)});
    return settle_carries(sum, ptx::addc(highest ? excess : 0, 0) != 0);
  }

  // x - m if that is not negative, else x. The outcome must be below B^LaneCount.
  LIMBENCH_DEVICE static Digit subtract_once(const Result& x, const Digit& m) {
    const Result difference = sub(x.digit, m);
    LIMBENCH_ASSERT(difference.overflow || !x.overflow);
    return select(difference.overflow != x.overflow, x.digit, difference.digit);
  }

  LIMBENCH_DEVICE static bool less(const Digit& a, const Digit& b) { return sub(a, b).overflow; }

 private:
  // A bit for each lane, and one above them.
  using Votes = std::conditional_t<LaneCount == kWarpThreads, u64, u32>;

  template <int Words>
  LIMBENCH_DEVICE static bool present(int limb) {
    return (LaneCount - 1) * L + limb < Words || offset() + limb < Words;
  }

  LIMBENCH_DEVICE static bool every_limb_is(u32 value, const Digit& digit) {
    u32 differing = 0;
#pragma unroll
    for (int i = 0; i < L; ++i) differing |= digit[i] ^ value;
    return differing == 0;
  }

  // Bit t tells whether a carry enters lane t. No lane both makes one and passes one on.
  LIMBENCH_DEVICE static Votes ripple(bool makes, bool passes) {
    const Votes making = Group::ballot(makes), passing = Group::ballot(passes);
    return (2 * making + passing) ^ passing;
  }
  LIMBENCH_DEVICE static u32 into_this_lane(Votes carries) { return carries >> Group::index() & 1; }
  LIMBENCH_DEVICE static bool out_of_group(Votes carries) { return carries >> LaneCount != 0; }

  LIMBENCH_DEVICE static Result settle_carries(const Digit& sum, bool carries) {
    if constexpr (LaneCount == 1) return {sum, carries};
    const Votes carry = ripple(carries, every_limb_is(0xffffffff, sum));
    return {add_cc(sum, Digit{into_this_lane(carry)}), out_of_group(carry)};
  }
};

}  // namespace limbench::cgbn_style
