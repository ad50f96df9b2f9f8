// What the three kernels of a point multiplication hand to each other.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/runtime/launch.cuh"
#include "schedule.cuh"

namespace limbench::ladder {

// One item, after validation. Its x is times A, the product of the first base, if the ladder keeps
// its values in Montgomery's form.
template <int N>
struct Start {
  Limbs<N> scalar;          // below n
  Limbs<N> x;               // below p
  Limbs<N> base_x, base_y;  // the same point, as the last kernel's field holds it
  u32 status;
};

// The xi of k G and k G + G in the second base, each plus any multiple of its channel.
template <int Count>
struct End {
  enum Coordinate { kXp, kZp, kXq, kZq, kCoordinates };
  u32 xi[kCoordinates][Count];

  template <class Element, class Xi>
  LIMBENCH_DEVICE void write(int channel, const Rung<Element>& rung, const Xi& xi_of) {
    xi[kXp][channel] = xi_of(rung.doubled.x);
    xi[kZp][channel] = xi_of(rung.doubled.z);
    xi[kXq][channel] = xi_of(rung.sum.x);
    xi[kZq][channel] = xi_of(rung.sum.z);
  }
};

template <int N, int Count>
struct Work {
  Start<N>* starts;
  End<Count>* ends;
  u64 items;
  int scalar_bits;
  Limbs<N> p;
  Limbs<N> radix;   // A mod p
  Limbs<N> one, b;  // in the same form as x
};

// A ladder's blocks have a fixed shape, so what `launch` takes for an item is a whole block.
template <int ItemLanes, int PerBlock, int SharedBytes = 0>
struct LadderTraits : KernelTraits<ceil_div(ItemLanes* PerBlock, kWarpThreads) * kWarpThreads> {
  static constexpr int kItemLanes = ItemLanes;
  static constexpr int kPerBlock = PerBlock;
  static constexpr int kMaxBlockThreads = LadderTraits::kLanes;
  static constexpr int kSharedBytesPerThread = ceil_div(SharedBytes, kMaxBlockThreads);
  static_assert(kMaxBlockThreads <= 1024, "so many multiplications do not fit a block");
};

}  // namespace limbench::ladder
