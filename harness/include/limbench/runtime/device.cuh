// Owners of memory, streams and events. On the host back end the device is the heap.
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include "limbench/platform.cuh"
#include "limbench/runtime/error.hpp"

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

namespace limbench {

inline constexpr u64 kAlignment = 256;  // of every allocation, as cudaMalloc promises

#ifdef __CUDACC__

inline constexpr u32 kKernelDevice = LIMBENCH_ON_CUDA;

inline void check(cudaError_t result, const std::string& doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  const bool no_device = result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
                         result == cudaErrorNoKernelImageForDevice;
  const i32 code = result == cudaErrorMemoryAllocation ? LIMBENCH_OUT_OF_MEMORY
                   : no_device                         ? LIMBENCH_NO_DEVICE
                                                       : LIMBENCH_FAILED;
  throw Error(code, doing + ": " + cudaGetErrorString(result));
}

// A view of a stream. Copies and fills are queued on it.
struct Stream {
  void* handle;

  cudaStream_t cuda() const { return static_cast<cudaStream_t>(handle); }
  void copy(void* target, const void* source, u64 bytes) const {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, cuda()), "copying");
  }
  void fill(void* target, u8 byte, u64 bytes) const {
    check(cudaMemsetAsync(target, byte, bytes, cuda()), "filling memory");
  }
  void wait() const { check(cudaStreamSynchronize(cuda()), "running the kernel"); }
  // As wait, after a failure that is being reported already.
  void drain() const { cudaStreamSynchronize(cuda()); }
};

// A point in a stream's work. Until it is recorded, it has passed.
class Event {
 public:
  Event() {
    cudaEvent_t event;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "opening the GPU");
    event_.reset(event, cudaEventDestroy);
  }
  void record(Stream stream) const { check(cudaEventRecord(get(), stream.cuda()), "queueing"); }
  void hold(Stream stream) const { check(cudaStreamWaitEvent(stream.cuda(), get()), "queueing"); }
  void wait() const { check(cudaEventSynchronize(get()), "running the kernel"); }
  // What `later` gets from now on waits for what `earlier` has now.
  void order(Stream earlier, Stream later) const {
    if (earlier.handle != later.handle) record(earlier), hold(later);
  }

 private:
  cudaEvent_t get() const { return event_.get(); }
  std::shared_ptr<CUevent_st> event_;
};

inline std::shared_ptr<void> make_stream() {
  cudaStream_t stream;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "opening the GPU");
  return {stream, cudaStreamDestroy};
}

inline std::shared_ptr<void> allocate_unguarded(u64 bytes) {
  void* memory;
  check(cudaMalloc(&memory, bytes),
        "allocating " + std::to_string(bytes >> 20) + " MiB on the GPU");
  return {memory, cudaFree};
}

inline void* allocate_pinned(u64 bytes) {
  void* memory;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable),
        "pinning " + std::to_string(bytes >> 20) + " MiB of host memory");
  return memory;
}

inline void free_pinned(void* memory) { cudaFreeHost(memory); }

inline bool is_pinned(const u8* memory, u64 bytes) {
  for (const u8* end : {memory, memory + bytes - 1}) {
    cudaPointerAttributes attributes;
    check(cudaPointerGetAttributes(&attributes, end), "querying the GPU");
    require(attributes.type != cudaMemoryTypeDevice, "an array is on the GPU, not in host memory");
    if (attributes.type != cudaMemoryTypeHost) return false;
  }
  return true;
}

#else

inline constexpr u32 kKernelDevice = LIMBENCH_ON_EMULATOR;

struct Stream {
  void* handle;

  void copy(void* target, const void* source, u64 bytes) const {
    std::memcpy(target, source, bytes);
  }
  void fill(void* target, u8 byte, u64 bytes) const { std::memset(target, byte, bytes); }
  void wait() const {}
  void drain() const {}
};

struct Event {
  void record(Stream) const {}
  void hold(Stream) const {}
  void wait() const {}
  void order(Stream, Stream) const {}
};

inline std::shared_ptr<void> make_stream() { return {}; }

inline void* allocate_pinned(u64 bytes) {
  void* memory;
  if (posix_memalign(&memory, kAlignment, bytes) != 0) {
    throw Error(LIMBENCH_OUT_OF_MEMORY,
                "allocating " + std::to_string(bytes >> 20) + " MiB: out of memory");
  }
  return memory;
}

inline void free_pinned(void* memory) { std::free(memory); }

inline bool is_pinned(const u8*, u64) { return false; }

inline std::shared_ptr<void> allocate_unguarded(u64 bytes) {
  return {allocate_pinned(bytes), free_pinned};
}

#endif

}  // namespace limbench
