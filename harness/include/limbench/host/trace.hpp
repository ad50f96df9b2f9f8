// A record of every branch taken and every address touched in a launch on the host back end.
//
// g++ instruments the library so that each basic block and each access to memory calls in here. The
// first launch warms up, the second is the reference, and each later one is compared with that. All
// but the first append a line to the file that LIMBENCH_TRACE names:
//
//   blocks  accesses  digest  offset in the library of the first event that differs, or 0
#pragma once

#include <dlfcn.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>
#include <new>

#include "limbench.h"
#include "limbench/platform.cuh"

#if !__has_attribute(no_sanitize_coverage)
#error "tracing needs g++ 12 or later"
#endif
#define LIMBENCH_UNTRACED __attribute__((no_sanitize_address, no_sanitize_coverage))

namespace limbench::host::trace {

struct Record {
  u64 blocks, accesses, digest;
  const void* parted_at;
};

inline bool recording;
inline u64 launches;
inline Record record;

// A byte of the digest after each of the reference's first events, to find where a launch departs.
inline u8 reference[1 << 28];

[[gnu::always_inline]] LIMBENCH_UNTRACED inline void note(u64& count, const void* value,
                                                          const void* where) {
  if (!recording) return;
  constexpr u64 kOddMultiplier = 0x9e3779b97f4a7c15;
  const u64 event = record.blocks + record.accesses;
  const u64 product = (record.digest ^ reinterpret_cast<u64>(value)) * kOddMultiplier;
  record.digest = product ^ product >> 32;
  ++count;
  if (event >= sizeof reference) return;
  const u8 mark = product >> 56;
  if (launches == 1) reference[event] = mark;
  if (reference[event] != mark && !record.parted_at) record.parted_at = where;
}

// Addresses can be compared only if every launch finds the same stack and the same heap. Neither
// the caller's stack nor malloc promises that, so a launch gets its own.
alignas(64) inline char stack[1 << 24], heap[1 << 28];
inline u64 heap_used, heap_objects;

inline const limbench_table* untraced;

LIMBENCH_UNTRACED inline i32 launch(limbench_job* job, void* stream, const limbench_launch* shape) {
  static struct {
    limbench_job* job;
    void* stream;
    limbench_launch shape;
    i32 result;
  } call;
  call = {job, stream, *shape};
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack};
  callee.uc_link = &caller;
  const auto body = [] { call.result = untraced->launch(call.job, call.stream, &call.shape); };
  makecontext(&callee, body, 0);
  record = {};
  recording = launches > 0;
  swapcontext(&caller, &callee);
  recording = false;

  const char* path = std::getenv("LIMBENCH_TRACE");
  if (std::FILE* log = launches++ > 0 && path ? std::fopen(path, "a") : nullptr) {
    Dl_info library{};
    dladdr(record.parted_at, &library);
    std::fprintf(
        log, "%lu %lu %lu %lu\n", record.blocks, record.accesses, record.digest,
        reinterpret_cast<u64>(record.parted_at) - reinterpret_cast<u64>(library.dli_fbase));
    std::fclose(log);
  }
  return call.result;
}

inline const limbench_table* around(const limbench_table* table) {
  static limbench_table traced = *(untraced = table);
  traced.launch = launch;
  return &traced;
}

}  // namespace limbench::host::trace

// A library is one translation unit, so this header may define what the compiler's code calls.

LIMBENCH_UNTRACED void* operator new(std::size_t bytes) {
  using namespace limbench::host::trace;
  const std::size_t rounded = (bytes / 64 + 1) * 64;
  if (recording && rounded <= sizeof heap - heap_used) {
    ++heap_objects;
    return heap + (heap_used += rounded) - rounded;
  }
  if (void* memory = std::malloc(rounded)) return memory;
  throw std::bad_alloc();
}

LIMBENCH_UNTRACED void operator delete(void* memory) noexcept {
  using namespace limbench::host::trace;
  if (memory < heap || memory >= heap + sizeof heap) return std::free(memory);
  if (--heap_objects == 0) heap_used = 0;
}

extern "C" {

LIMBENCH_UNTRACED void __sanitizer_cov_trace_pc() {
  using namespace limbench::host::trace;
  note(record.blocks, __builtin_return_address(0), __builtin_return_address(0));
}

#define LIMBENCH_ON_ACCESS(name, ...)                            \
  LIMBENCH_UNTRACED void name(void* address, ##__VA_ARGS__) {    \
    using namespace limbench::host::trace;                       \
    note(record.accesses, address, __builtin_return_address(0)); \
  }
#define LIMBENCH_ON_ACCESSES(bytes, ...)                          \
  LIMBENCH_ON_ACCESS(__asan_load##bytes##_noabort, ##__VA_ARGS__) \
  LIMBENCH_ON_ACCESS(__asan_store##bytes##_noabort, ##__VA_ARGS__)
LIMBENCH_ON_ACCESSES(1)
LIMBENCH_ON_ACCESSES(2)
LIMBENCH_ON_ACCESSES(4)
LIMBENCH_ON_ACCESSES(8)
LIMBENCH_ON_ACCESSES(16)
LIMBENCH_ON_ACCESSES(N, long)
#undef LIMBENCH_ON_ACCESSES
#undef LIMBENCH_ON_ACCESS

LIMBENCH_UNTRACED void __asan_handle_no_return() {}
LIMBENCH_UNTRACED void __asan_before_dynamic_init(const void*) {}
LIMBENCH_UNTRACED void __asan_after_dynamic_init() {}

// The compiler leaves calls of these to a sanitizer's library. The linker sends them here.
#define LIMBENCH_ON_COPY(name)                                                                 \
  void* __real_##name(void*, const void*, std::size_t);                                        \
  LIMBENCH_UNTRACED void* __wrap_##name(void* target, const void* source, std::size_t bytes) { \
    using namespace limbench::host::trace;                                                     \
    note(record.accesses, source, __builtin_return_address(0));                                \
    note(record.accesses, target, __builtin_return_address(0));                                \
    note(record.accesses, static_cast<char*>(target) + bytes, __builtin_return_address(0));    \
    return __real_##name(target, source, bytes);                                               \
  }
LIMBENCH_ON_COPY(memcpy)
LIMBENCH_ON_COPY(memmove)
#undef LIMBENCH_ON_COPY
}
