// Launching a kernel over a field that has shared memory of its own, from ptx::warp_memory.
//
// The plain launch caps occupancy as if a block had no other shared memory. Such a field includes
// this file and declares kHasWarpMemory, and kernels whose first parameter it is come here instead.
#pragma once

#include "limbench/runtime/launch.cuh"

namespace limbench {

#ifdef __CUDACC__

template <template <class...> class KernelOf, class F, class... Rest>
  requires F::kHasWarpMemory
void launch(const KernelOf<F, Rest...>& kernel, u64 items, Stream stream,
            const limbench_launch& shape) {
  using Kernel = KernelOf<F, Rest...>;
  if (shape.blocks_per_sm == 0) return launch<Kernel>(kernel, items, stream, shape);

  const u32 threads = block_threads_for<Kernel>(shape);
  const u64 blocks = ceil_div<u64>(items * Kernel::kLanes, threads);
  require(blocks <= 0x7fffffff, "too many items for one launch");
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, entry<Kernel>), "querying the kernel");
  const int own = static_cast<int>(attributes.sharedSizeBytes);
  const int shared = std::max<int>(Kernel::kSharedBytesPerThread * threads,
                                   shared_bytes_to_cap(shape.blocks_per_sm) - own);
  check(cudaFuncSetAttribute(entry<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared),
        "reserving shared memory");
  entry<<<blocks, threads, shared, stream.cuda()>>>(kernel);
  check(cudaGetLastError(), "launching the kernel");
}

#endif

}  // namespace limbench
