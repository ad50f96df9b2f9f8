// A choice of one word that a secret may decide.
#pragma once

#include "limbench/platform.cuh"

namespace limbench::ptx {

// SEL, which takes both operands. A CPU's compiler may read only the one that is chosen, so the
// host's twin uses a mask. On a GPU a mask would cost more instructions.
template <class Word>
LIMBENCH_DEVICE Word select(bool condition, Word if_true, Word if_false) {
#ifdef __CUDACC__
  return condition ? if_true : if_false;
#else
  return if_false ^ ((if_true ^ if_false) & (0 - Word{condition}));
#endif
}

}  // namespace limbench::ptx
