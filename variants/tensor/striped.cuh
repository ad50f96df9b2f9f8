// Integers modulo R = 2^(1024 W), striped over a warp: lane l holds word l of each of W tiles.
#pragma once

#include "limbench/lanes.cuh"
#include "limbench/ptx/predicated.cuh"
#include "limbench/ptx/select.cuh"

namespace limbench::tensor {

using Warp = Lanes<kWarpThreads>;

inline constexpr int kTileBytes = 4 * kWarpThreads;
inline constexpr int kTopLane = kWarpThreads - 1;

template <int W>
struct Striped {
  u32 word[W];

  // This lane's word of each tile is word_of(tile).
  template <class Function>
  LIMBENCH_DEVICE static Striped of(const Function& word_of) {
    Striped x;
#pragma unroll
    for (int tile = 0; tile < W; ++tile) x.word[tile] = word_of(tile);
    return x;
  }

  LIMBENCH_DEVICE static Striped small(u32 value) {
    return of([&](int tile) { return index(tile) == 0 ? value : 0; });
  }

  LIMBENCH_DEVICE static Striped select(bool condition, const Striped& a, const Striped& b) {
    return of([&](int tile) { return ptx::select(condition, a.word[tile], b.word[tile]); });
  }

  // The number at `words`, times 2^shift.
  template <int Words>
  LIMBENCH_DEVICE static Striped read(const u32* words, int shift = 0) {
    const auto at = [&](int i) -> u64 { return i >= 0 && i < Words ? words[i] : 0; };
    return of([&](int tile) {
      const int i = index(tile) - shift / 32;
      return static_cast<u32>((at(i) << 32 | at(i - 1)) << shift % 32 >> 32);
    });
  }

  template <int Words>
  LIMBENCH_DEVICE void write(u32* words) const {
#pragma unroll
    for (int tile = 0; tile < W; ++tile) {
      if (index(tile) < Words) words[index(tile)] = word[tile];
    }
  }

  // Adds y modulo R, and returns the carry.
  //
  // A word's sum overflows, or would with a carry, or neither. Adding the ballots runs each
  // overflow through the lanes that pass it on.
  LIMBENCH_DEVICE u32 add(const Striped& y) {
    u32 overflows[W + 1]{}, passes[W], sums[W];
#pragma unroll
    for (int tile = 0; tile < W; ++tile) {
      word[tile] += y.word[tile];
      overflows[tile + 1] = ptx::ballot(word[tile] < y.word[tile]);
      passes[tile] = ptx::ballot(word[tile] == 0xffffffff);
    }
#pragma unroll
    for (int tile = 0; tile < W; ++tile) {
      const u32 moved_up = overflows[tile + 1] << 1 | overflows[tile] >> kTopLane;
      sums[tile] = ptx::add_link(tile == 0, moved_up, passes[tile]);
    }
    const u32 carry = ptx::addc(overflows[W] >> kTopLane, 0);
#pragma unroll
    for (int tile = 0; tile < W; ++tile) {
      ptx::add_link_if((sums[tile] ^ passes[tile]) & 1u << Warp::index(), true, word[tile], 1);
    }
    return carry;
  }

  // R - 1 - x.
  LIMBENCH_DEVICE Striped operator~() const {
    return of([&](int tile) { return ~word[tile]; });
  }

  // R - x mod R.
  LIMBENCH_DEVICE Striped operator-() const {
    Striped negated = ~*this;
    negated.add(small(1));
    return negated;
  }

 private:
  LIMBENCH_DEVICE static int index(int tile) { return kWarpThreads * tile + Warp::index(); }
};

}  // namespace limbench::tensor
