// One inversion for a whole block, by gather, apply and scatter: the paper's section 3.2.
//
// The paper compresses a block's products to one, which one thread inverts by a method that
// branches. Ours has no branch, so a warp makes 32 inversions in the time of one. Each lane of the
// applying warp therefore gathers only from the same lane of the other warps.
#pragma once

#include "scratch.cuh"

namespace limbench::affine {

template <class Element>
struct Gathered {
  Element value, before;
};

// Every thread of the block brings an element that is not zero, and gets its inverse. The block's
// shared memory has a Gathered for each. Warps take turns to apply, since each has one scheduler.
template <class Field, class Element>
LIMBENCH_DEVICE Element invert_in_block(const Field& field, const Element& own, u32 turn) {
  auto* const gathered = static_cast<Gathered<Element>*>(ptx::shared_memory());
  const u32 thread = ptx::thread_in_block(), threads = ptx::block_threads();
  gathered[thread].value = own;
  ptx::sync_block();
  if (thread / kWarpThreads == turn % (threads / kWarpThreads)) {
    u32 from = lane_in_warp();
    Element product = gathered[from].value;
#pragma unroll 1
    while ((from += kWarpThreads) < threads) {
      gathered[from].before = product;
      product = field.mul(product, gathered[from].value);
    }
    Element inverse = field.inverse(product);
#pragma unroll 1
    while ((from -= kWarpThreads) >= kWarpThreads) {
      const Gathered<Element> theirs = gathered[from];
      gathered[from].value = field.mul(inverse, theirs.before);
      inverse = field.mul(inverse, theirs.value);
    }
    gathered[from].value = inverse;
  }
  ptx::sync_block();
  return gathered[thread].value;
}

}  // namespace limbench::affine
