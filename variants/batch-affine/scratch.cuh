// Where an item's points and products wait between rounds: in device memory, in one of the layouts
// of the paper's Figure 5, or in ours.
#pragma once

#include <numeric>

#include "limbench/curves/engine.cuh"
#include "limbench/ptx/prefetch.cuh"

namespace limbench::affine {

// A strip is as many items as a warp takes at once. Scratch memory has a slot for each of its 32
// threads, so the last strip is always whole.
using Strip = u32;

LIMBENCH_DEVICE u32 lane_in_warp() { return ptx::thread_in_block() % kWarpThreads; }

template <int LaneCount>
LIMBENCH_ANYWHERE constexpr u64 strips_for(u64 items) {
  return ceil_div<u64>(items * LaneCount, kWarpThreads);
}

enum class Layout {
  rows,     // an item's words lie together, and are read one by one
  columns,  // word i of every item, then word i + 1
  tiles,  // columns within each strip, of up to 16 bytes: a quarter of the loads, at fixed offsets
  records,  // rows, read by up to 16 bytes. It suits an entry that each item picks for itself
};

struct Region {
  void* data;
  u64 strips;
};

// Count values for each slot.
template <class T, int Count, Layout Order>
class Scratch {
  static constexpr int kWords = sizeof(T) / sizeof(u32);
  static constexpr int kPieceWords =
      Order == Layout::tiles || Order == Layout::records ? std::gcd(kWords, 4) : 1;
  static constexpr int kPieces = kWords / kPieceWords;

  struct alignas(kPieceWords * sizeof(u32)) Piece {
    u32 words[kPieceWords];
  };

 public:
  static constexpr u64 kSlotBytes = Count * sizeof(T);

  LIMBENCH_ANYWHERE Scratch(const Region& region)
      : pieces_(static_cast<Piece*>(region.data)), slots_(region.strips * kWarpThreads) {}

  LIMBENCH_DEVICE T get(Strip strip, u32 index = 0) const {
    const Piece* first = address(strip, index);
    Piece pieces[kPieces];
#pragma unroll
    for (int i = 0; i < kPieces; ++i) pieces[i] = first[i * stride()];
    T value;
    __builtin_memcpy(&value, pieces, sizeof(T));
    return value;
  }

  LIMBENCH_DEVICE void set(Strip strip, u32 index, const T& value) const {
    Piece pieces[kPieces];
    __builtin_memcpy(pieces, &value, sizeof(T));
    Piece* first = address(strip, index);
#pragma unroll
    for (int i = 0; i < kPieces; ++i) first[i * stride()] = pieces[i];
  }

  // Each lane asks for a 32nd of the strip's values, whoever they belong to.
  LIMBENCH_DEVICE void prefetch(Strip strip, u32 index = 0) const {
    const u32 place = lane_in_warp() * kPieces;
    if constexpr (Order == Layout::tiles) {
      ptx::prefetch(address(strip, index, 0, 0) + place);
    } else if constexpr (Order == Layout::columns) {
      ptx::prefetch(address(strip, index, place / kWarpThreads, place % kWarpThreads));
    }
  }

 private:
  LIMBENCH_DEVICE Piece* address(Strip strip, u32 index, u32 piece = 0,
                                 u32 lane = lane_in_warp()) const {
    LIMBENCH_ASSERT(u64{strip} * kWarpThreads < slots_ && index < Count);
    const u64 slot = u64{strip} * kWarpThreads + lane;
    if constexpr (Order == Layout::tiles) {
      return pieces_ + ((u64{strip} * Count + index) * kPieces + piece) * kWarpThreads + lane;
    } else if constexpr (Order == Layout::columns) {
      return pieces_ + (index * kPieces + piece) * slots_ + slot;
    } else {
      return pieces_ + (slot * Count + index) * kPieces + piece;
    }
  }

  // From one piece of a value to the next.
  LIMBENCH_DEVICE u64 stride() const {
    return Order == Layout::tiles ? kWarpThreads : Order == Layout::columns ? slots_ : 1;
  }

  Piece* pieces_;
  u64 slots_;
};

// A scalar, recoded as Count digits of Width bits. None straddles two words.
template <int Width, int Count, Layout Order>
class DigitScratch {
  static constexpr u32 kPerWord = 32 / Width, kWords = ceil_div<u32>(Count, kPerWord);

 public:
  static constexpr u64 kSlotBytes = kWords * sizeof(u32);

  DigitScratch(const Region& region) : words_(region) {}

  // Asks for digit(0), digit(1) and so on, in that order.
  template <class Digit>
  LIMBENCH_DEVICE void fill(Strip strip, const Digit& digit) const {
#pragma unroll 1
    for (u32 first = 0; first < Count; first += kPerWord) {
      u32 word = 0;
#pragma unroll
      for (u32 i = 0; i < kPerWord; ++i) {
        if (first + i < Count) word |= digit(first + i) << i * Width;
      }
      words_.set(strip, first / kPerWord, word);
    }
  }

  LIMBENCH_DEVICE u32 get(Strip strip, u32 index) const {
    return words_.get(strip, index / kPerWord) >> index % kPerWord * Width & ((1u << Width) - 1);
  }

  LIMBENCH_DEVICE void prefetch(Strip strip, u32 index) const {
    words_.prefetch(strip, index / kPerWord);
  }

 private:
  Scratch<u32, kWords, Order> words_;
};

}  // namespace limbench::affine
