// The instructions that only the pipe probes use. They time the hardware, so they have no host
// twin.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// The low word of a timer that runs at the same rate whatever the clock does.
LIMBENCH_DEVICE u32 nanoseconds() {
  u32 r;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(r));
  return r;
}

LIMBENCH_DEVICE u32 lop3_majority(u32 a, u32 b, u32 c) {
  u32 r;
  asm volatile("lop3.b32 %0, %1, %2, %3, 0xe8;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  return r;
}

LIMBENCH_DEVICE u32 mad_lo(u32 a, u32 b, u32 c) {
  u32 r;
  asm volatile("mad.lo.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  return r;
}

LIMBENCH_DEVICE u32 add3(u32 a, u32 b, u32 c) {
  u32 r;
  asm volatile("{ .reg .u32 t; add.u32 t, %1, %2; add.u32 %0, t, %3; }"
               : "=r"(r)
               : "r"(a), "r"(b), "r"(c));
  return r;
}

// sum += A B for a 16 x 32 and a 32 x 8 matrix of bytes, spread over the warp. From sm_80 on.
LIMBENCH_DEVICE void mma_u8(u32 (&sum)[4], const u32 (&a)[4], const u32 (&b)[2]) {
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

}  // namespace limbench::ptx
