// The end of a subtractive Montgomery reduction, (T - M p) / R with M = T / p mod R.
#pragma once

#include "limbench/limbs.cuh"
#include "limbench/ptx/predicated.cuh"

namespace limbench::designs {

// For T < p R that quotient lies in (-p, p). Takes it modulo R, with its borrow still in the flag.
LIMBENCH_DEVICE Limbs<8> add_p_if_borrowed(Limbs<8> quotient, const Limbs<8>& p) {
  const bool negative = ptx::subc(0, 0) != 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) ptx::add_link_if(negative, i == 0, quotient[i], p[i]);
  return quotient;
}

}  // namespace limbench::designs
