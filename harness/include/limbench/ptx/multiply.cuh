// Multiply-adds through the carry flag: one half of a * b, plus c.
#pragma once

#include "limbench/ptx/carry.cuh"

namespace limbench::ptx {

#ifdef __CUDACC__

#define LIMBENCH_PTX(name, instruction)                                              \
  LIMBENCH_DEVICE u32 name(u32 a, u32 b, u32 c) {                                    \
    u32 r;                                                                           \
    asm volatile(instruction " %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(c)); \
    return r;                                                                        \
  }
LIMBENCH_PTX(mad_lo_cc, "mad.lo.cc.u32")
LIMBENCH_PTX(madc_lo_cc, "madc.lo.cc.u32")
LIMBENCH_PTX(mad_hi_cc, "mad.hi.cc.u32")
LIMBENCH_PTX(madc_hi_cc, "madc.hi.cc.u32")
#undef LIMBENCH_PTX

LIMBENCH_DEVICE u32 mul_hi(u32 a, u32 b) { return __umulhi(a, b); }

#else

inline u32 mul_hi(u32 a, u32 b) { return static_cast<u32>(u64{a} * b >> 32); }
inline u32 mad_lo_cc(u32 a, u32 b, u32 c) { return add_cc(a * b, c); }
inline u32 madc_lo_cc(u32 a, u32 b, u32 c) { return addc_cc(a * b, c); }
inline u32 mad_hi_cc(u32 a, u32 b, u32 c) { return add_cc(mul_hi(a, b), c); }
inline u32 madc_hi_cc(u32 a, u32 b, u32 c) { return addc_cc(mul_hi(a, b), c); }

#endif

LIMBENCH_DEVICE u32 mad_lo_link(bool first, u32 a, u32 b, u32 c) {
  return first ? mad_lo_cc(a, b, c) : madc_lo_cc(a, b, c);
}
LIMBENCH_DEVICE u32 mad_hi_link(bool first, u32 a, u32 b, u32 c) {
  return first ? mad_hi_cc(a, b, c) : madc_hi_cc(a, b, c);
}

// (high, low) = a * b. Prefer it to a multiply-add of zeros, whose halves do not always fuse.
LIMBENCH_DEVICE void mul_wide(u32& low, u32& high, u32 a, u32 b) {
#ifdef __CUDACC__
  asm("{ .reg .u64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide; }"
      : "=r"(low), "=r"(high)
      : "r"(a), "r"(b));
#else
  low = a * b;
  high = mul_hi(a, b);
#endif
}

// (high, low) += a * b, as one link of a chain. From sm_70 on the assembler fuses the two halves
// into one IMAD.WIDE, which needs the pair in adjacent registers, the first of them even.
LIMBENCH_DEVICE void mad_wide_link(bool first, u32& low, u32& high, u32 a, u32 b) {
  low = mad_lo_link(first, a, b, low);
  high = madc_hi_cc(a, b, high);
}

}  // namespace limbench::ptx
