// Reading entry `index` of a table of points without letting the index reach an address.
#pragma once

#include "formulas.cuh"

namespace limbench::jacobian {

// Reads every entry. entry(i) is the i-th.
template <int Entries, class Curve, bool Inline, class Read>
LIMBENCH_DEVICE typename Curve::Point scan(const Formulas<Curve, Inline>& group, u32 index,
                                           const Read& entry) {
  constexpr u32 kTogether = std::min(Entries, sizeof(typename Curve::Point) <= 96 ? 4 : 1);
  typename Curve::Point found{};
#pragma unroll 1
  for (u32 first = 0; first < Entries; first += kTogether) {
#pragma unroll
    for (u32 i = 0; i < kTogether; ++i) {
      found = group.select(first + i == index, entry(first + i), found);
    }
  }
  return found;
}

// For a table that a whole warp of one-lane items shares. Each lane reads a 32nd of it, and the
// index names the lane to take a register from. A shuffle takes the same time for any lanes.
template <int Entries, class Point>
LIMBENCH_DEVICE Point across_the_warp(const Point* table, u32 index) {
  using Words = Limbs<sizeof(Point) / sizeof(u32)>;
  using Warp = Lanes<kWarpThreads>;
  Words found{};
#pragma unroll 1
  for (u32 first = 0; first < Entries; first += kWarpThreads) {
    const Point own = table[first + Warp::index()];
    Words offered;
    __builtin_memcpy(&offered, &own, sizeof(Point));
#pragma unroll
    for (u32& word : offered.limb) word = Warp::from(index % kWarpThreads, word);
    found = select(index - first < kWarpThreads, offered, found);
  }
  Point point;
  __builtin_memcpy(&point, &found, sizeof(Point));
  return point;
}

}  // namespace limbench::jacobian
