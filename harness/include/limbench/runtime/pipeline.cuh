// Any number of items from host memory to host memory, a piece at a time.
//
// Three streams work at once: one brings the next piece in, one computes, and one takes the last
// piece out. So the pieces take turns in two slots. Only pinned memory is copied at the bus's speed
// and beside a kernel, so any other goes by way of a slot's pinned buffers. All kernels are on one
// stream, since they share the job's scratch memory.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "limbench/runtime/arrays.cuh"
#include "limbench/runtime/copiers.hpp"
#include "limbench/runtime/device.cuh"

namespace limbench {

class Pipeline {
 public:
  // `own` has room for `capacity` items, and is the first slot.
  Pipeline(const Sides& own, u64 capacity) : capacity_(capacity) {
    for (Slot& slot : slots_) {
      slot.device = slot.pinned = own;
      forget(slot.pinned);
    }
    forget(slots_[1].device);
  }

  // run(batch) queues the kernels of a piece on `stream`. With `single`, a piece has one result.
  // The input statuses of `host` may be NULL.
  template <class Run>
  void compute(const Sides& host, u64 count, bool single, Stream stream, const Run& run) {
    const u64 pieces = ceil_div(count, capacity_);
    if (pieces > 1 && !streams_[0]) streams_[0] = make_stream(), streams_[1] = make_stream();
    // A lone piece overlaps with nothing, and is done sooner on one stream.
    const Stream in = pieces > 1 ? Stream{streams_[0].get()} : stream;
    const Stream out = pieces > 1 ? Stream{streams_[1].get()} : stream;
    const Staging inputs(host.inputs, count), outputs(host.outputs, single ? 1 : count);
    Copiers copiers(inputs.bytes + outputs.bytes);
    const auto rows_of = [&](u64 piece) { return std::min(capacity_, count - piece * capacity_); };

    const auto send = [&](u64 piece) {
      Slot& slot = prepared(slots_[piece % 2], inputs, outputs);
      const u64 first = piece * capacity_, rows = rows_of(piece);
      for (const u64 i : inputs.staged) {
        const ItemArray& from = host.inputs[i];
        copiers.add(slot.pinned.inputs[i].data, from.row(first), rows * from.row_bytes);
      }
      copiers.finish();
      for (u64 i = 0; i < host.inputs.size(); ++i) {
        const ItemArray &from = host.inputs[i], &to = slot.device.inputs[i];
        if (from.data) {
          const u8* source = inputs.has(i) ? slot.pinned.inputs[i].data : from.row(first);
          in.copy(to.data, source, rows * to.row_bytes);
        } else {
          in.fill(to.data, LIMBENCH_ITEM_OK, rows);
        }
      }
      const u64 results = single ? 1 : rows;
      in.fill(slot.device.outputs.back().data, LIMBENCH_ITEM_UNWRITTEN, results);
      slot.handover.order(in, stream);
      run(slot.device.batch(rows));
      slot.handover.order(stream, out);
      for (u64 i = 0; i < host.outputs.size(); ++i) {
        const ItemArray &from = slot.device.outputs[i], &to = host.outputs[i];
        u8* target = outputs.has(i) ? slot.pinned.outputs[i].data : to.row(first);
        out.copy(target, from.data, results * to.row_bytes);
      }
      slot.returned.record(out);
    };

    // This frees the piece's slot.
    const auto receive = [&](u64 piece) {
      const Slot& slot = slots_[piece % 2];
      slot.returned.wait();
      for (const u64 i : outputs.staged) {
        const ItemArray& to = host.outputs[i];
        const u64 bytes = (single ? 1 : rows_of(piece)) * to.row_bytes;
        copiers.add(to.row(piece * capacity_), slot.pinned.outputs[i].data, bytes);
      }
      copiers.finish();
    };

    try {
      for (u64 piece = 0; piece <= pieces; ++piece) {
        if (piece < pieces) send(piece);
        if (piece > 0) receive(piece - 1);
      }
    } catch (...) {
      for (const Stream each : {in, stream, out}) each.drain();  // the caller may free its memory
      throw;
    }
  }

 private:
  struct Slot {
    Sides device, pinned;  // each array is allocated when it is first needed
    Event handover, returned;
  };

  // Which of a side's arrays are not pinned.
  struct Staging {
    std::vector<u64> staged;
    u64 bytes = 0;

    Staging(const ItemArrays& side, u64 rows) {
      for (u64 i = 0; i < side.size(); ++i) {
        if (!side[i].data || is_pinned(side[i].data, rows * side[i].row_bytes)) continue;
        staged.push_back(i);
        bytes += rows * side[i].row_bytes;
      }
    }
    bool has(u64 array) const { return std::count(staged.begin(), staged.end(), array) != 0; }
  };

  static void forget(Sides& sides) {
    for (ItemArray& array : sides.inputs) array.data = nullptr;
    for (ItemArray& array : sides.outputs) array.data = nullptr;
  }

  Slot& prepared(Slot& slot, const Staging& inputs, const Staging& outputs) {
    const auto provide = [&](ItemArray& array, std::shared_ptr<void> (*make)(u64 bytes)) {
      if (array.data) return;
      memory_.push_back(make((capacity_ + kWarpThreads) * array.row_bytes));
      array.data = static_cast<u8*>(memory_.back().get());
    };
    for (ItemArray& array : slot.device.inputs) provide(array, allocate_unguarded);
    for (ItemArray& array : slot.device.outputs) provide(array, allocate_unguarded);
    for (const u64 i : inputs.staged) provide(slot.pinned.inputs[i], allocate_staging);
    for (const u64 i : outputs.staged) provide(slot.pinned.outputs[i], allocate_staging);
    return slot;
  }

  static std::shared_ptr<void> allocate_staging(u64 bytes) {
    return {allocate_pinned(bytes), free_pinned};
  }

  u64 capacity_;
  Slot slots_[2];
  std::shared_ptr<void> streams_[2];
  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace limbench
