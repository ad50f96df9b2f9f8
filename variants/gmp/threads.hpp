// Sharing a batch among threads.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

#include "limbench/runtime/job.cuh"

namespace limbench::gmp {

// One item of a batch.
struct Row {
  const Batch& batch;
  u64 index;

  const u32* input(int column) const {
    return batch.inputs[column].data + index * batch.inputs[column].words;
  }
  u32* output() const { return batch.outputs[0].data + index * batch.outputs[0].words; }
};

// A cluster's scheduler may grant a job only some of the machine's cores.
inline u64 usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1u, std::thread::hardware_concurrency());
}

// Calls compute(row) for each item, and records whether that found it valid. Every thread has its
// own copy of `compute`, which may therefore hold scratch space. Threads = 0 means every core.
template <int Threads, class Compute>
void for_each_item(const Batch& batch, const Compute& compute) {
  const u64 threads = std::min(Threads == 0 ? usable_cores() : Threads, batch.count);
  // Threads take small shares as they come free, so one slow core does not hold up the launch.
  constexpr u64 kSharesPerThread = 32;
  const u64 share = ceil_div(batch.count, threads * kSharesPerThread);
  std::atomic<u64> next = 0;

  const auto work = [&] {
    Compute own = compute;
    for (u64 first; (first = next.fetch_add(share)) < batch.count;) {
      for (u64 index = first; index < std::min(first + share, batch.count); ++index) {
        const bool valid =
            batch.input_status[index] != LIMBENCH_ITEM_INVALID && own(Row{batch, index});
        batch.output_status[index] = valid ? LIMBENCH_ITEM_OK : LIMBENCH_ITEM_INVALID;
      }
    }
  };
  std::vector<std::future<void>> others;
  for (u64 i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
}

// What kernel_info says of an operation that has neither a launch shape nor a GPU kernel.
constexpr limbench_kernel cpu_kernel(u32 steps_per_loop) {
  return {sizeof(limbench_kernel), 1, 0, steps_per_loop, ""};
}

}  // namespace limbench::gmp
