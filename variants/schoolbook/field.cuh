// The traditional product, row by row, with a word of carry from each limb to the next.
//
// Source:          Zheng et al. 2014, sections 3.1 and 4.1: the baseline that they take from
//                  Hankerson, Menezes and Vanstone's Guide to Elliptic Curve Cryptography.
// Representation:  N 32-bit limbs, least significant first: plain under Solinas's reduction, and
//                  times R = 2^(32N) under Montgomery's.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            N^2 wide multiplications and 2(N - 1)^2 additions; N(N + 1) / 2 multiplications
//                  to square. Montgomery's reduction adds N^2 + N, and Solinas's none.
// Deviations:      the paper gives neither its traditional square nor its reduction, so both are
//                  ours. It has no Montgomery reduction.
//
// The other files, in the order to read them:
//
//   product.cuh                  the rows
//   solinas.cuh, montgomery.cuh  the two reductions, which `madc` uses too
#pragma once

#include "product.cuh"
#include "reduction.cuh"

namespace limbench::schoolbook {

template <class Config>
using Field = ReducedField<Config, Product>;

}  // namespace limbench::schoolbook
