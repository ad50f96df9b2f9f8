// A product and a square whose carries all ride the flag of multiply-add instructions.
//
// Source:          Zheng et al. 2014, Algorithms 1 and 2.
// Representation:  N 32-bit limbs, least significant first: plain under Solinas's reduction, and
//                  times R = 2^(32N) under Montgomery's.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            2N^2 half multiplications and N - 1 additions; N^2 + N and 2N - 1 to square.
//                  Montgomery's reduction adds 2N^2 + N multiplications, and Solinas's none.
// Deviations:      Algorithm 1 clears the carry once for each row, where line 4 does so for each
//                  limb, and line 8 writes the limb above the row. In Algorithm 2, line 28 writes
//                  the carry as well as reading it. The paper does not give its reduction, and has
//                  no Montgomery's, so both are those of `schoolbook`.
//
// The order of instructions is the paper's, made for a GPU that computed each half of a product
// apart. It separates the halves that later GPUs would fuse into one IMAD.WIDE.
#pragma once

#include "product.cuh"
#include "schoolbook/reduction.cuh"

namespace limbench::madc {

template <class Config>
using Field = schoolbook::ReducedField<Config, Product>;

}  // namespace limbench::madc
