// A job's items as a kernel sees them, and how a thread finds its own.
#pragma once

#include "limbench.h"
#include "limbench/lanes.cuh"

namespace limbench {

// Of the first row of a column, in bytes: the widest load of any GPU.
inline constexpr int kColumnAlignment = 32;

struct Column {
  u32* data;
  u32 words;
};

// What a kernel sees of a job. Copy it into the kernel's parameters.
struct Batch {
  static constexpr int kMaxColumns = 8;
  Column inputs[kMaxColumns];
  Column outputs[kMaxColumns];
  u8* input_status;
  u8* output_status;
  u64 count;
};

// The item of the calling thread, when each group of LaneCount threads takes one.
//
// Shuffles need whole warps. So the spare groups of the last warp repeat the last item, and
// write to rows past the end that nobody reads. With WholeBlocks, so do all the spare threads of
// the last block, but they write the last item's results once more.
template <int LaneCount, bool WholeBlocks = false>
class Item {
 public:
  LIMBENCH_DEVICE explicit Item(const Batch& batch)
      : batch_(batch), row_(ptx::thread_in_grid() / LaneCount) {
    if constexpr (WholeBlocks) row_ = source();
  }

  LIMBENCH_DEVICE u64 row() const { return row_; }

  // Whether the thread can leave at once.
  LIMBENCH_DEVICE bool absent() const {
    constexpr u64 kTogether = LaneCount == 1 ? 1 : kWarpThreads / LaneCount;
    return !WholeBlocks && row_ / kTogether * kTogether >= batch_.count;
  }

  LIMBENCH_DEVICE const u32* input(int column) const {
    return batch_.inputs[column].data + source() * batch_.inputs[column].words;
  }
  LIMBENCH_DEVICE u8 input_status() const { return batch_.input_status[source()]; }

  LIMBENCH_DEVICE u32* output(int column) const {
    return batch_.outputs[column].data + row_ * batch_.outputs[column].words;
  }
  LIMBENCH_DEVICE void finish(u8 status) const {
    if (Lanes<LaneCount>::index() != 0) return;
    batch_.output_status[row_] = input_status() == LIMBENCH_ITEM_INVALID ? input_status() : status;
  }

 private:
  LIMBENCH_DEVICE u64 source() const { return row_ < batch_.count ? row_ : batch_.count - 1; }

  const Batch& batch_;
  u64 row_;
};

}  // namespace limbench
