// Constants that a kernel reads from the constant bank, although the compiler knows them. No
// instruction holds a whole double, so that spares two moves for each.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

template <class Source>
inline constexpr decltype(Source::make()) constants_on_host = Source::make();

#ifdef __NVCC__
template <class Source>
__constant__ decltype(Source::make()) constants_on_device = Source::make();
#endif

#ifdef __CUDA_ARCH__
#define in_constant_bank constants_on_device
#else
#define in_constant_bank constants_on_host
#endif

}  // namespace limbench::ptx
