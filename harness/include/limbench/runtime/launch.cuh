// Launching a kernel, on the GPU or on the host back end.
//
// A kernel is a trivially copyable function object, derived from KernelTraits. Its members are
// its parameters, and each thread calls its operator().
#pragma once

#include <algorithm>
#include <string>

#include "limbench/ptx/cooperate.cuh"
#include "limbench/runtime/device.cuh"

namespace limbench {

// Defaults, which a kernel overrides by declaring the same name.
template <int LaneCount>
struct KernelTraits {
  static constexpr int kLanes = LaneCount;
  static constexpr int kMaxBlockThreads = 256;  // the most that leaves a thread every register
  static constexpr int kMinBlocksPerSm = 1;     // raise it to cap the registers
  static constexpr int kSharedBytesPerThread = 0;
  static constexpr bool kCooperates = LaneCount > 1;  // shuffles, votes, waits or shares memory
};

template <class Kernel>
u32 block_threads_for(const limbench_launch& shape) {
  const u32 threads =
      shape.block_threads ? shape.block_threads : std::min(128, Kernel::kMaxBlockThreads);
  require(
      threads % kWarpThreads == 0 && threads <= Kernel::kMaxBlockThreads,
      "a block has a multiple of 32 threads, up to " + std::to_string(Kernel::kMaxBlockThreads));
  return threads;
}

#ifdef __CUDACC__

template <class Kernel>
__global__ void __launch_bounds__(Kernel::kMaxBlockThreads, Kernel::kMinBlocksPerSm)
    entry(const __grid_constant__ Kernel kernel) {
  kernel();
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device, value;
  check(cudaGetDevice(&device), "opening the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, device), "querying the GPU");
  return value;
}

// Occupancy is capped by asking for just too much shared memory for one block more to fit.
inline int shared_bytes_to_cap(u32 blocks_per_sm) {
  if (blocks_per_sm == 0) return 0;
  return device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / (blocks_per_sm + 1) + 1 -
         device_attribute(cudaDevAttrReservedSharedMemoryPerBlock);
}

template <class Kernel>
void launch(const Kernel& kernel, u64 items, Stream stream, const limbench_launch& shape) {
  const u32 threads = block_threads_for<Kernel>(shape);
  const u64 blocks = ceil_div<u64>(items * Kernel::kLanes, threads);
  require(blocks <= 0x7fffffff, "too many items for one launch");
  const int shared = std::max<int>(Kernel::kSharedBytesPerThread * threads,
                                   shared_bytes_to_cap(shape.blocks_per_sm));
  if (shared > 48 * 1024) {
    check(cudaFuncSetAttribute(entry<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared),
          "reserving shared memory");
  }
  entry<<<blocks, threads, shared, stream.cuda()>>>(kernel);
  check(cudaGetLastError(), "launching the kernel");
}

#else

template <class Kernel>
void launch(const Kernel& kernel, u64 items, Stream, const limbench_launch& shape) {
  const u32 threads = block_threads_for<Kernel>(shape);
  const u64 blocks = ceil_div<u64>(items * Kernel::kLanes, threads);
  if constexpr (Kernel::kCooperates) {
    host::Block block(threads, Kernel::kSharedBytesPerThread * threads);
    for (u64 index = 0; index < blocks; ++index) block.run(index, [&] { kernel(); });
  } else {
    for (u64 index = 0; index < blocks; ++index) {
      for (u32 thread = 0; thread < threads; ++thread) {
        host::running = {.block = index, .block_threads = threads, .thread = thread};
        kernel();
      }
    }
  }
}

#endif

// What kernel_info says of a kernel.
template <class Kernel>
constexpr limbench_kernel kernel_info(const char* symbol, u32 steps_per_loop) {
  return {sizeof(limbench_kernel), Kernel::kLanes, Kernel::kMaxBlockThreads, steps_per_loop,
          symbol};
}

}  // namespace limbench
