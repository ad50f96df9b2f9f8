// A job's items on the device: how they get there and back, and what may happen to them there.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "limbench/runtime/arrays.cuh"
#include "limbench/runtime/guards.cuh"
#include "limbench/runtime/pipeline.cuh"

namespace limbench {

// An operation derives from Job and adds `run`. See export.hpp for what else it declares.
class Job {
 public:
  // Whether each item has a result, or all of them give one, in row 0.
  enum class ResultRows { each, single };
  // How many rows past so many results the kernels may write.
  using SpareRows = u64 (*)(u64 count);

  explicit Job(const limbench_request& request, ResultRows results = ResultRows::each)
      : capacity_(request.capacity), result_rows_(results), own_stream_(make_stream()) {
    require(request.input_count <= Batch::kMaxColumns && request.output_count <= Batch::kMaxColumns,
            "the request has too many columns");
    if (capacity_ > kMaxCapacity) {
      throw Error(LIMBENCH_OUT_OF_MEMORY,
                  "no memory holds " + std::to_string(capacity_) + " items");
    }
    for (u32 i = 0; i < request.input_count; ++i) add_column(request.input_words[i], own_.inputs);
    for (u32 i = 0; i < request.output_count; ++i)
      add_column(request.output_words[i], own_.outputs);
    own_.inputs.push_back({rows<u8>(1), 1});
    own_.outputs.push_back({rows<u8>(1), 1});
    batch_ = own_.batch(0);
  }
  virtual ~Job() = default;

  // Takes what its operation declares, and the guards under which it was constructed, if any.
  void complete(SpareRows spare_rows, std::unique_ptr<Guards> guards) {
    spare_rows_ = spare_rows;
    guards_ = std::move(guards);
    if (guards_) guard_unused_rows(stream(nullptr));
  }

  void upload(void* handle, u64 count, const u32* const* columns, const u8* status) {
    if (count > capacity_) {
      throw Error(LIMBENCH_BAD_REQUEST, std::to_string(count) + " items do not fit a capacity of " +
                                            std::to_string(capacity_));
    }
    if (count != 0) require_all(columns, own_.inputs);
    const Stream queue = stream(handle);
    computed_.hold(queue);
    if (std::exchange(batch_.count, count) != count && guards_) guard_unused_rows(queue);
    broken_contract_.clear();
    if (count == 0) return;
    for (u64 i = 0; i + 1 < own_.inputs.size(); ++i) {
      queue.copy(own_.inputs[i].data, columns[i], count * own_.inputs[i].row_bytes);
    }
    std::vector<u8> mended;
    if (status) {
      queue.copy(batch_.input_status, as_kernels_take(status, count, mended), count);
    } else {
      queue.fill(batch_.input_status, LIMBENCH_ITEM_OK, count);
    }
    for (const ItemArray& output : own_.outputs) {
      queue.fill(output.data, LIMBENCH_ITEM_UNWRITTEN, result_count() * output.row_bytes);
    }
    queue.wait();
  }

  void launch(void* handle, const limbench_launch& launch) {
    require(launch.chain >= 1, "a chain has at least one step");
    if (batch_.count == 0) return;
    // What is allocated at the first launch is guarded too. Later ones would pile up.
    const Guards::Scope scope(std::exchange(launched_, true) ? nullptr : guards_.get());
    run(batch_, stream(handle), launch);
    note_broken_contract();
  }

  void download(void* handle, u32* const* columns, u8* status) {
    if (batch_.count == 0) return;
    require_all(columns, own_.outputs);
    if (status == nullptr) throw Error(LIMBENCH_BAD_REQUEST, "the results' status is NULL");
    const Stream queue = stream(handle);
    queue.wait();
    for (u64 i = 0; i + 1 < own_.outputs.size(); ++i) {
      queue.copy(columns[i], own_.outputs[i].data, result_count() * own_.outputs[i].row_bytes);
    }
    queue.copy(status, batch_.output_status, result_count());
    queue.wait();
    if (!broken_contract_.empty()) throw Error(LIMBENCH_BROKEN_CONTRACT, broken_contract_);
  }

  // With `staged`, the kernels cannot reach host memory.
  void compute(void* handle, const limbench_arrays& arrays, const limbench_launch& launch,
               bool staged) {
    const u64 count = arrays.count;
    const bool single = result_rows_ == ResultRows::single;
    const bool on_host = arrays.memory == LIMBENCH_IN_HOST_MEMORY;
    require(on_host || arrays.memory == LIMBENCH_IN_DEVICE_MEMORY, "no such kind of memory");
    require(launch.chain >= 1, "a chain has at least one step");
    require(guards_ == nullptr, "a job with guards takes its items by upload");
    batch_.count = 0;
    if (count == 0) return;
    require(capacity_ >= (single ? count : 1), "the job's capacity is too small");
    Sides given = sides_of(arrays);
    std::vector<u8> mended;
    if (u8*& status = given.inputs.back().data; status && on_host) {
      status = const_cast<u8*>(as_kernels_take(status, count, mended));
    }
    const Stream queue = stream(handle);
    const auto run_piece = [&](const Batch& batch) { run(batch, queue, launch); };
    computed_.hold(queue);
    if (on_host && staged) {
      computed_.wait();
      if (!pipeline_) pipeline_ = std::make_unique<Pipeline>(own_, capacity_);
      pipeline_->compute(given, count, single, queue, run_piece);
    } else {
      compute_on_device(given, count, queue, run_piece);
      computed_.record(queue);
      if (!handle) queue.wait();  // the caller could not
    }
    note_broken_contract();
    if (!broken_contract_.empty()) throw Error(LIMBENCH_BROKEN_CONTRACT, broken_contract_);
  }

  void inspect(void* handle, const u32* const* columns, const u8* status) const {
    require(guards_ != nullptr, "only a job from create_guarded can be inspected");
    const u64 count = batch_.count;
    if (count != 0) require_all(columns, own_.inputs);
    const Stream queue = stream(handle);
    queue.wait();
    guards_->inspect(queue, [this](const void* data) { return name_of(data); });
    for_unused_rows([&](const ItemArray& array, u64 first_row, const Guard& guard) {
      guard.inspect(queue, "the unused rows of " + name_of(array.data) + ", from row " +
                               std::to_string(first_row));
    });
    if (count == 0) return;
    for (u64 i = 0; i + 1 < own_.inputs.size(); ++i) {
      const ItemArray& input = own_.inputs[i];
      require_unchanged(queue, input.data, columns[i], count * input.row_bytes,
                        name_of(input.data));
    }
    std::vector<u8> own(count, LIMBENCH_ITEM_OK);
    require_unchanged(queue, batch_.input_status,
                      status ? as_kernels_take(status, count, own) : own.data(), count,
                      name_of(batch_.input_status));
  }

 protected:
  // Computes the results of a batch that is not empty.
  virtual void run(const Batch& batch, Stream stream, const limbench_launch& launch) = 0;

  // Whether `run` takes a batch of any size in the caller's own arrays. It then needs no scratch
  // memory, reads no row past the last, and writes an item's status only after it has read it.
  virtual bool works_in_place() const { return false; }

  // Device memory that lives as long as the job: `width` values for each item and spare row.
  template <class T>
  T* rows(u64 width) {
    memory_.push_back(allocate((capacity_ + kWarpThreads) * width * sizeof(T)));
    return static_cast<T*>(memory_.back().get());
  }

 private:
  // Far above any memory, and low enough that no size in bytes overflows.
  static constexpr u64 kMaxCapacity = u64{1} << 40;

  void add_column(u32 words, ItemArrays& side) {
    require(words >= 1 && words < (1 << 16), "a column has from 1 to 65535 words");
    side.push_back({rows<u8>(words * sizeof(u32)), words * sizeof(u32)});
  }

  // The caller's arrays, in the shape of the job's own.
  Sides sides_of(const limbench_arrays& arrays) const {
    require_all(arrays.inputs, own_.inputs);
    require_all(arrays.outputs, own_.outputs);
    require(arrays.output_status != nullptr, "the results' status is NULL");
    const auto point = [](ItemArrays& side, const u32* const* columns, const u8* status) {
      for (u64 i = 0; i + 1 < side.size(); ++i) {
        side[i].data = reinterpret_cast<u8*>(const_cast<u32*>(columns[i]));
      }
      side.back().data = const_cast<u8*>(status);
    };
    Sides given = own_;
    point(given.inputs, arrays.inputs, arrays.input_status);
    point(given.outputs, arrays.outputs, arrays.output_status);
    return given;
  }

  // For arrays that the kernels can reach. What cannot be done where it lies goes through the
  // job's own columns.
  template <class Run>
  void compute_on_device(const Sides& given, u64 count, Stream queue, const Run& run) {
    const u8* status = given.inputs.back().data;
    const auto set_status = [&](u8* target, u64 first, u64 rows) {
      status ? queue.copy(target, status + first, rows)
             : queue.fill(target, LIMBENCH_ITEM_OK, rows);
    };
    u64 first = 0;
    if (works_in_place() && is_aligned(given.inputs) && is_aligned(given.outputs)) {
      first = spare_rows_(count) == 0 ? count : count / kWarpThreads * kWarpThreads;
    }
    if (first != 0) {
      Batch batch = given.batch(first);
      set_status(batch.input_status = batch.output_status, 0, first);
      run(batch);
    }
    for (; first < count; first += capacity_) {
      const u64 rows = std::min(capacity_, count - first);
      const u64 results = result_rows_ == ResultRows::single ? 1 : rows;
      for (u64 i = 0; i + 1 < given.inputs.size(); ++i) {
        const ItemArray& from = given.inputs[i];
        queue.copy(own_.inputs[i].data, from.row(first), rows * from.row_bytes);
      }
      set_status(batch_.input_status, first, rows);
      queue.fill(batch_.output_status, LIMBENCH_ITEM_UNWRITTEN, results);
      run(own_.batch(rows));
      for (u64 i = 0; i < given.outputs.size(); ++i) {
        const ItemArray& to = given.outputs[i];
        queue.copy(to.row(first), own_.outputs[i].data, results * to.row_bytes);
      }
    }
  }

  static bool is_aligned(const ItemArrays& side) {
    return std::all_of(side.begin(), side.end() - 1, [](const ItemArray& column) {
      return reinterpret_cast<std::uintptr_t>(column.data) % kColumnAlignment == 0;
    });
  }

  void note_broken_contract() {
#ifndef __CUDACC__
    broken_contract_ = std::exchange(host::violation, {});
#endif
  }

  u64 result_count() const {
    return result_rows_ == ResultRows::single ? batch_.count != 0 : batch_.count;
  }
  Stream stream(void* handle) const { return {handle ? handle : own_stream_.get()}; }

  static void require_all(const u32* const* columns, const ItemArrays& side) {
    for (u64 i = 0; i + 1 < side.size(); ++i) {
      if (columns && columns[i]) continue;
      throw Error(LIMBENCH_BAD_REQUEST, "column " + std::to_string(i) + " is NULL");
    }
  }

  template <class Visit>
  void for_unused_rows(const Visit& visit) const {
    const auto from = [&](u64 row, const ItemArrays& side) {
      for (const ItemArray& array : side) {
        visit(array, row, guards_->rest_of(array.data, row * array.row_bytes));
      }
    };
    from(batch_.count, own_.inputs);
    from(result_count() + spare_rows_(result_count()), own_.outputs);
  }

  void guard_unused_rows(Stream queue) const {
    for_unused_rows([&](const ItemArray&, u64, const Guard& guard) { guard.set(queue); });
    queue.wait();
  }

  std::string name_of(const void* data) const {
    for (const ItemArrays* side : {&own_.inputs, &own_.outputs}) {
      const std::string name = side == &own_.inputs ? "the job's input " : "the job's result ";
      for (u64 i = 0; i < side->size(); ++i) {
        if ((*side)[i].data != data) continue;
        return name + (i + 1 < side->size() ? "column " + std::to_string(i) : "statuses");
      }
    }
    return "a table or scratch memory";
  }

  u64 capacity_;
  ResultRows result_rows_;
  std::shared_ptr<void> own_stream_;
  std::vector<std::shared_ptr<void>> memory_;
  Batch batch_{};
  Sides own_;
  std::unique_ptr<Pipeline> pipeline_;
  Event computed_;  // the job's memory is in use until then
  std::string broken_contract_;
  std::unique_ptr<Guards> guards_;
  SpareRows spare_rows_ = nullptr;
  bool launched_ = false;
};

}  // namespace limbench
