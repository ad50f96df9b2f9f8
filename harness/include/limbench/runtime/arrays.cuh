// The arrays that hold a batch, wherever they lie: its columns, and last its statuses.
#pragma once

#include <cstring>
#include <vector>

#include "limbench/runtime/batch.cuh"

namespace limbench {

struct ItemArray {
  u8* data;
  u64 row_bytes;

  u8* row(u64 index) const { return data + index * row_bytes; }
};
using ItemArrays = std::vector<ItemArray>;

struct Sides {
  ItemArrays inputs, outputs;

  Batch batch(u64 count) const {
    const auto fill = [](Column* columns, const ItemArrays& side) {
      for (u64 i = 0; i + 1 < side.size(); ++i) {
        columns[i] = {reinterpret_cast<u32*>(side[i].data),
                      static_cast<u32>(side[i].row_bytes / 4)};
      }
      return side.back().data;
    };
    Batch made{.count = count};
    made.input_status = fill(made.inputs, inputs);
    made.output_status = fill(made.outputs, outputs);
    return made;
  }
};

// Kernels compare a status with INVALID, so no other bit may go with that one. A GPU library's
// host code is not optimised, so it is memcmp that passes over the long runs of OK.
inline const u8* as_kernels_take(const u8* status, u64 count, std::vector<u8>& mended) {
  static constexpr u8 kAllOk[256] = {};
  const u8* taken = status;
  for (u64 first = 0; first < count; first += sizeof kAllOk) {
    const u64 end = count - first > sizeof kAllOk ? first + sizeof kAllOk : count;
    if (std::memcmp(status + first, kAllOk, end - first) == 0) continue;
    for (u64 i = first; i < end; ++i) {
      if (status[i] <= LIMBENCH_ITEM_INVALID) continue;
      if (taken == status) mended.assign(status, status + count);
      mended[i] = LIMBENCH_ITEM_INVALID;
      taken = mended.data();
    }
  }
  return taken;
}

}  // namespace limbench
