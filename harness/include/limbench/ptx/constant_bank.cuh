// Constants that a kernel reads from the constant bank, although the compiler knows them.
//
// No instruction holds a whole double. One that the compiler knows is put together again at each
// trip of a loop, in two moves; one from the bank is loaded once.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

template <class Source>
#ifdef __CUDACC__
__constant__
#else
constexpr
#endif
    decltype(Source::make()) in_constant_bank = Source::make();

}  // namespace limbench::ptx
