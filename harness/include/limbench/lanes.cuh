// The group of neighbouring threads that share one item.
#pragma once

#include "limbench/ptx/cooperate.cuh"

namespace limbench {

// Control flow around these calls must be the same across the warp, not only across the group.
// With one lane they cost nothing and have no such rule.
template <int Count>
struct Lanes {
  static_assert(Count >= 1 && Count <= kWarpThreads && (Count & (Count - 1)) == 0);

  LIMBENCH_DEVICE static int index() { return ptx::thread_in_block() % Count; }

  // The value that lane `source` of this group holds.
  LIMBENCH_DEVICE static u32 from(int source, u32 value) {
    return Count == 1 ? value : ptx::shuffle(value, source, Count);
  }

  // The value of the next lower lane; zero in the lowest.
  LIMBENCH_DEVICE static u32 from_below(u32 value) {
    if constexpr (Count > 1) value = ptx::shuffle_up(value, 1, Count);
    return index() == 0 ? 0 : value;
  }

  // The value of the next higher lane; zero in the highest.
  LIMBENCH_DEVICE static u32 from_above(u32 value) {
    if constexpr (Count > 1) value = ptx::shuffle_down(value, 1, Count);
    return index() == Count - 1 ? 0 : value;
  }

  // Bit i is the vote of lane i of this group.
  LIMBENCH_DEVICE static u32 ballot(bool vote) {
    if constexpr (Count == 1) return vote;
    const u32 first = ptx::thread_in_block() % kWarpThreads / Count * Count;
    return ptx::ballot(vote) >> first & (0xffffffff >> (kWarpThreads - Count));
  }

  // A condition that is safe to branch on around these calls: whether any thread that must keep
  // step with this one has the need.
  LIMBENCH_DEVICE static bool anyone_needs(bool need) {
    return Count == 1 ? need : ptx::ballot(need) != 0;
  }

  // The OR of the group's values, in every lane.
  LIMBENCH_DEVICE static u32 merge(u32 value) {
#pragma unroll
    for (int distance = 1; distance < Count; distance *= 2) {
      value |= from(index() ^ distance, value);
    }
    return value;
  }
};

}  // namespace limbench
