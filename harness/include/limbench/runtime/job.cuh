// A job's items on the device: how they get there and back, and how a kernel finds its own.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "limbench/lanes.cuh"
#include "limbench/runtime/device.cuh"

namespace limbench {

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
// write to rows past the end that nobody reads.
template <int LaneCount>
class Item {
 public:
  LIMBENCH_DEVICE explicit Item(const Batch& batch)
      : batch_(batch), row_(ptx::thread_in_grid() / LaneCount) {}

  // Whether the thread can leave at once.
  LIMBENCH_DEVICE bool absent() const {
    constexpr u64 kTogether = LaneCount == 1 ? 1 : kWarpThreads / LaneCount;
    return row_ / kTogether * kTogether >= batch_.count;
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

// An operation derives from Job and adds `run`. See export.hpp for what else it declares.
class Job {
 public:
  explicit Job(const limbench_request& request)
      : capacity_(request.capacity), own_stream_(make_stream()) {
    require(request.input_count <= Batch::kMaxColumns && request.output_count <= Batch::kMaxColumns,
            "the request has too many columns");
    if (capacity_ > kMaxCapacity) {
      throw Error(LIMBENCH_OUT_OF_MEMORY,
                  "no memory holds " + std::to_string(capacity_) + " items");
    }
    for (u32 i = 0; i < request.input_count; ++i) batch_.inputs[i] = column(request.input_words[i]);
    for (u32 i = 0; i < request.output_count; ++i) {
      batch_.outputs[i] = column(request.output_words[i]);
    }
    batch_.input_status = rows<u8>(1);
    batch_.output_status = rows<u8>(1);
  }
  virtual ~Job() = default;

  void upload(void* handle, u64 count, const u32* const* columns, const u8* status) {
    require(count <= capacity_,
            std::to_string(count) + " items do not fit a capacity of " + std::to_string(capacity_));
    batch_.count = count;
    broken_contract_.clear();
    if (count == 0) return;
    const Stream queue = stream(handle);
    for (const Column& input : batch_.inputs) {
      if (input.data) queue.copy(input.data, *columns++, bytes(input));
    }
    if (status) {
      queue.copy(batch_.input_status, status, count);
    } else {
      queue.fill(batch_.input_status, LIMBENCH_ITEM_OK, count);
    }
    for (const Column& output : batch_.outputs) {
      if (output.data) queue.fill(output.data, LIMBENCH_ITEM_UNWRITTEN, bytes(output));
    }
    queue.fill(batch_.output_status, LIMBENCH_ITEM_UNWRITTEN, count);
    queue.wait();
  }

  void launch(void* handle, const limbench_launch& launch) {
    require(launch.chain >= 1, "a chain has at least one step");
    if (batch_.count == 0) return;
    run(batch_, stream(handle), launch);
#ifndef __CUDACC__
    broken_contract_ = std::exchange(host::violation, {});
#endif
  }

  void download(void* handle, u32* const* columns, u8* status) {
    if (batch_.count == 0) return;
    const Stream queue = stream(handle);
    queue.wait();
    for (const Column& output : batch_.outputs) {
      if (output.data) queue.copy(*columns++, output.data, bytes(output));
    }
    queue.copy(status, batch_.output_status, batch_.count);
    queue.wait();
    if (!broken_contract_.empty()) throw Error(LIMBENCH_BROKEN_CONTRACT, broken_contract_);
  }

 protected:
  // Computes the results of a batch that is not empty.
  virtual void run(const Batch& batch, Stream stream, const limbench_launch& launch) = 0;

  // Device memory that lives as long as the job: `width` values for each item and spare row.
  template <class T>
  T* rows(u64 width) {
    memory_.push_back(allocate((capacity_ + kWarpThreads) * width * sizeof(T)));
    return static_cast<T*>(memory_.back().get());
  }

 private:
  // Far above any memory, and low enough that no size in bytes overflows.
  static constexpr u64 kMaxCapacity = u64{1} << 40;

  Column column(u32 words) {
    require(words >= 1 && words < (1 << 16), "a column has from 1 to 65535 words");
    return {rows<u32>(words), words};
  }
  u64 bytes(const Column& column) const { return batch_.count * column.words * sizeof(u32); }
  Stream stream(void* handle) const { return {handle ? handle : own_stream_.get()}; }

  u64 capacity_;
  std::shared_ptr<void> own_stream_;
  std::vector<std::shared_ptr<void>> memory_;
  Batch batch_{};
  std::string broken_contract_;
};

}  // namespace limbench
