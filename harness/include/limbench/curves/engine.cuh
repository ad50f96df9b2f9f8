// The engine concept: all that the ABI's operations on curves ask of a variant.
//
//   Engine::Curve                          a curves::Curve
//   Engine(curve, memory, Asked<work>{})   takes what scratch memory that work needs
//   engine.add(pass, first, second, finish)
//   engine.multiply(pass, scalars, points, finish)
//   engine.multiply_base(pass, scalars, finish)
//
// Each of the three queues kernels on the pass's stream. Its points are finite and on the curve.
// Its scalars are any integers of kWords words, item after item. For each item, in device code, it
// calls
//
//   finish(field, row, point, infinite)
//
// with the affine result, which means nothing if it is infinite. A finish may overwrite its own row
// of the operands. With several lanes all of a warp make the call together, and a group that has no
// item makes it with a spare row.
//
// An engine also declares
//
//   kInversion, kSharesInversions          how the operations should invert scalars
//   describe(work)                         its main kernel, table and scratch memory, constexpr
//
// The operations of ops/compressed.cuh need a fourth call, whose scalars are public:
//
//   engine.combine(pass, of_generator, of_point, points, finish)   the sum of the two multiples
//
// A curve with a cofactor needs a fifth, after which all points are multiples of the generator. It
// treats any other point of that index as curves/items.cuh treats one that is off the curve.
//
//   engine.confine(pass, items, index)
#pragma once

#include <functional>

#include "limbench/curves/curve.cuh"
#include "limbench/runtime/job.cuh"
#include "limbench/runtime/launch.cuh"

namespace limbench::curves {

// About as many threads as keep a large GPU busy.
inline constexpr u64 kBusyThreads = 1 << 16;

// Which of the calls an operation makes.
struct Work {
  bool adds = false, multiplies = false, multiplies_base = false, combines = false;
};

template <Work>
struct Asked {};

// Hands out device memory that lives as long as the job.
struct Memory {
  u64 capacity;
  std::function<void*(u64)> bytes_for_each_row;

  template <class T>
  T* rows(u64 width = 1) const {
    return static_cast<T*>(bytes_for_each_row(width * sizeof(T)));
  }
};

// One launch of a job.
struct Pass {
  u64 count;
  Stream stream;
  limbench_launch shape;

  // For the kernel that does the bulk of the work, in the caller's shape.
  template <class Kernel>
  void run_main(const Kernel& kernel, u64 items) const {
    limbench_launch chosen = shape;
    // Large blocks, unless they would leave multiprocessors idle.
    if (chosen.block_threads == 0 && items * Kernel::kLanes >= kBusyThreads) {
      chosen.block_threads = Kernel::kMaxBlockThreads;
    }
    launch(kernel, items, stream, chosen);
  }

  template <class Kernel>
  void run(const Kernel& kernel, u64 items) const {
    launch(kernel, items, stream, {sizeof(limbench_launch), 1, 0, 0});
  }
};

// Where one item is read and written. Past the end of the batch, a group that must keep step with
// its warp reads the last item and writes to a spare row.
struct Row {
  u64 source, target;

  LIMBENCH_DEVICE static Row at(u64 index, u64 count) {
    if (index < count) return {index, index};
    return {count - 1, count + ptx::thread_in_block() % kWarpThreads};
  }

  LIMBENCH_DEVICE bool is_spare() const { return source != target; }
};

// The calling thread's row, where each group of lanes takes one.
template <int LaneCount>
LIMBENCH_DEVICE Row own_row(u64 count) {
  return Row::at(ptx::thread_in_grid() / LaneCount, count);
}

}  // namespace limbench::curves
