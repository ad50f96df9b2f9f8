// Additions and subtractions through the carry flag, named as in PTX: a `c` after the operation
// reads the flag, and `_cc` writes it.
//
// Every statement is volatile. The compiler cannot see the flag, and would otherwise be free to
// reorder or drop the links of a chain.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

#ifdef __CUDACC__

#define LIMBENCH_PTX(name, instruction)                                  \
  LIMBENCH_DEVICE u32 name(u32 a, u32 b) {                               \
    u32 r;                                                               \
    asm volatile(instruction " %0, %1, %2;" : "=r"(r) : "r"(a), "r"(b)); \
    return r;                                                            \
  }
LIMBENCH_PTX(add_cc, "add.cc.u32")
LIMBENCH_PTX(addc_cc, "addc.cc.u32")
LIMBENCH_PTX(addc, "addc.u32")
LIMBENCH_PTX(sub_cc, "sub.cc.u32")
LIMBENCH_PTX(subc_cc, "subc.cc.u32")
LIMBENCH_PTX(subc, "subc.u32")
#undef LIMBENCH_PTX

#else

namespace flag {

inline u32 read(host::Flag kind) {
  if (host::running.flag != kind) {
    host::violate("addc follows an addition that wrote the flag, and subc a subtraction");
  }
  return host::running.flag_value;
}

// Keeps bit 32 of the result as the flag, and returns its low word.
inline u32 write(host::Flag kind, u64 result) {
  host::running.flag = kind;
  host::running.flag_value = (result >> 32) & 1;
  return static_cast<u32>(result);
}

}  // namespace flag

inline u32 add_cc(u32 a, u32 b) { return flag::write(host::Flag::carry, u64{a} + b); }
inline u32 addc_cc(u32 a, u32 b) {
  return flag::write(host::Flag::carry, u64{a} + b + flag::read(host::Flag::carry));
}
inline u32 addc(u32 a, u32 b) { return a + b + flag::read(host::Flag::carry); }
inline u32 sub_cc(u32 a, u32 b) { return flag::write(host::Flag::borrow, u64{a} - b); }
inline u32 subc_cc(u32 a, u32 b) {
  return flag::write(host::Flag::borrow, u64{a} - b - flag::read(host::Flag::borrow));
}
inline u32 subc(u32 a, u32 b) { return a - b - flag::read(host::Flag::borrow); }

#endif

// Ends a chain whose last carry or borrow is discarded because it must be zero. Free on the GPU.
#ifdef __CUDACC__
LIMBENCH_DEVICE void assert_no_carry() {}
#else
inline void assert_no_carry(std::source_location where = std::source_location::current()) {
  if (host::running.flag_value != 0) host::violate("the discarded carry is zero", where);
  host::running.flag = host::Flag::undefined;
}
#endif

// One link of an unrolled chain, where `first` is known at compile time.
LIMBENCH_DEVICE u32 add_link(bool first, u32 a, u32 b) {
  return first ? add_cc(a, b) : addc_cc(a, b);
}
LIMBENCH_DEVICE u32 sub_link(bool first, u32 a, u32 b) {
  return first ? sub_cc(a, b) : subc_cc(a, b);
}

}  // namespace limbench::ptx
