// Hints that bound how far the compiler moves instructions. None changes a result.
//
// The assembler starts independent instructions early. If their values then outgrow the registers,
// it falls back on an order in which most instructions wait for the one before.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

#ifdef __CUDACC__

// Ends a stretch of code that is scheduled as a whole, for the price of one instruction. That
// instruction signals an event to the performance counters, and has no other effect.
LIMBENCH_DEVICE void end_stretch() { asm volatile("pmevent 1;"); }

// Within a loop, keeps what is computed from x from being hoisted out of it into registers.
LIMBENCH_DEVICE void treat_as_varying(double& x) { asm volatile("" : "+d"(x)); }

// The opposite: keeps x in a register, where the compiler would compute it again on each trip.
// The assembler sees through anything less than a shuffle, so the whole warp must call it.
LIMBENCH_DEVICE int kept(int x) { return __shfl_xor_sync(0xffffffff, x, 0); }

#else

inline void end_stretch() {}
inline void treat_as_varying(double&) {}
inline int kept(int x) { return x; }

#endif

}  // namespace limbench::ptx
