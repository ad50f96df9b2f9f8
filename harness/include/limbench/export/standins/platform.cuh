// What differs between device code and host code, short of single instructions.
//
// Every function is compiled for both. Where the device has an instruction of its own, the host has
// a slower twin with the same result, so an element has the same bits on either side.
#pragma once

#include <cstdint>
#include <type_traits>

#include "limbench/host/thread_state.hpp"

#ifdef __CUDACC__
#define LIMBENCH_BOTH __host__ __device__
#else
#define LIMBENCH_BOTH
#endif

#ifdef __CUDA_ARCH__
#define LIMBENCH_DEVICE LIMBENCH_BOTH __forceinline__
#define LIMBENCH_OUTLINED LIMBENCH_BOTH __noinline__
#define LIMBENCH_PRAGMA(text) _Pragma(#text)
#else
#define LIMBENCH_DEVICE LIMBENCH_BOTH inline
#define LIMBENCH_OUTLINED LIMBENCH_BOTH inline
#define LIMBENCH_PRAGMA(text)
#endif
#define LIMBENCH_ANYWHERE LIMBENCH_DEVICE

// Inlining is not forced on a whole operation. nvcc then unrolls it once, and inlines the result.
// Forced, it would be unrolled anew at each use, which takes minutes for fifty products.
#define LIMBENCH_OPERATION LIMBENCH_BOTH inline

// A range or an invariant. `limbench check` tests these, and an export only states them.
#define LIMBENCH_ASSERT(condition) static_cast<void>(0)

namespace limbench {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

inline constexpr int kWarpThreads = 32;

template <class T>
LIMBENCH_ANYWHERE constexpr T ceil_div(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace limbench

// In place of the standard library's, which device code may not call, or which C++17 lacks.
namespace limbench::portable {

template <class T>
LIMBENCH_ANYWHERE constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
LIMBENCH_ANYWHERE constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T, class U = T>
LIMBENCH_ANYWHERE constexpr T exchange(T& place, U value) {
  const T old = place;
  place = value;
  return old;
}
template <class To, class From>
LIMBENCH_ANYWHERE constexpr To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}
template <class T>
LIMBENCH_ANYWHERE constexpr int bit_width(T x) {
#ifdef __CUDA_ARCH__
  int width = 0;
  for (; x != 0; x /= 2) ++width;
  return width;
#else
  return x == 0 ? 0 : 64 - __builtin_clzll(x);
#endif
}
template <class T>
LIMBENCH_ANYWHERE constexpr int countl_zero(T x) {
  return 8 * static_cast<int>(sizeof(T)) - bit_width(x);
}
template <class T>
LIMBENCH_ANYWHERE constexpr T bit_floor(T x) {
  return x == 0 ? 0 : T{1} << (bit_width(x) - 1);
}
template <class T>
LIMBENCH_ANYWHERE constexpr T bit_ceil(T x) {
  return x <= 1 ? 1 : T{1} << bit_width(x - 1);
}
template <class T>
LIMBENCH_ANYWHERE constexpr bool has_single_bit(T x) {
  return x != 0 && (x & (x - 1)) == 0;
}
template <class T>
struct type_identity {
  using type = T;
};

}  // namespace limbench::portable
