// Instructions on words of four unsigned bytes, from one thread's up to the tensor cores'.
#pragma once

#include <cstring>

#include "limbench/ptx/cooperate.cuh"

namespace limbench::ptx {

// permute_bytes: byte i of the result is the byte of (high, low) that nibble i of `selector` names.
// dot_bytes: sum plus the four products of like bytes.
//
// multiply_bytes: sum += A B, for a 16 x 32 and a 32 x 8 matrix. The whole warp calls it. Lane
// 4g + t holds, with k = 4t + (0, 1, 2, 3) in the bytes of a word,
//
//   a    A[g][k]     A[g + 8][k]     A[g][k + 16]    A[g + 8][k + 16]
//   b    B[k][g]     B[k + 16][g]
//   sum  [g][2t]     [g][2t + 1]     [g + 8][2t]     [g + 8][2t + 1]
#ifdef __CUDACC__

LIMBENCH_DEVICE u32 permute_bytes(u32 low, u32 high, u32 selector) {
  u32 r;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(low), "r"(high), "r"(selector));
  return r;
}

LIMBENCH_DEVICE u32 dot_bytes(u32 a, u32 b, u32 sum) { return __dp4a(a, b, sum); }

LIMBENCH_DEVICE void multiply_bytes(u32 (&sum)[4], const u32 (&a)[4], u32 b0, u32 b1) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(sum[quarter % 2 * 2]), "+r"(sum[quarter % 2 * 2 + 1])
                 : "r"(a[quarter]), "r"(quarter < 2 ? b0 : b1));
  }
#endif
}

#else

inline u32 permute_bytes(u32 low, u32 high, u32 selector) {
  const u64 pair = u64{high} << 32 | low;
  u32 r = 0;
  for (int i = 0; i < 4; ++i) r |= (pair >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return r;
}

inline u32 dot_bytes(u32 a, u32 b, u32 sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xff) * (b >> shift & 0xff);
  return sum;
}

// The lanes post their operands all at once, to switch fibers only once. Two boards take turns,
// since a fast lane may post again before a slow one has read.
inline void multiply_bytes(u32 (&sum)[4], const u32 (&a)[4], u32 b0, u32 b1) {
  constexpr int kMaxThreads = 1024;
  struct Board {
    u8 rows[16][32], columns[8][32];
  };
  static thread_local Board boards[kMaxThreads / kWarpThreads][2];
  static thread_local bool turns[kMaxThreads];

  const u32 thread = thread_in_block(), g = thread % kWarpThreads / 4, t = thread % 4;
  Board& board = boards[thread / kWarpThreads][turns[thread] ^= 1];
  for (int i = 0; i < 4; ++i) std::memcpy(&board.rows[g + i % 2 * 8][4 * t + i / 2 * 16], &a[i], 4);
  std::memcpy(&board.columns[g][4 * t], &b0, 4);
  std::memcpy(&board.columns[g][4 * t + 16], &b1, 4);
  sync_warp();
  for (int i = 0; i < 4; ++i) {
    const u8 *row = board.rows[g + i / 2 * 8], *column = board.columns[2 * t + i % 2];
    u32 total = sum[i];
    for (int k = 0; k < 32; ++k) total += row[k] * column[k];
    LIMBENCH_ASSERT(total >> 31 == 0);
    sum[i] = total;
  }
}

#endif

}  // namespace limbench::ptx
