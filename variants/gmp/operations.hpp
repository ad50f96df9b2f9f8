// The CPU baseline: the ABI's operations on GMP, with the items shared among threads.
//
// Source:          the GMP manual's low-level functions. Only documented ones are called.
// Representation:  n of GMP's limbs on the stack, least significant first. Products are in
//                  Montgomery form, times R = 2^(64n); all else is plain.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            mpn_mul_n or mpn_sqr, and n rows of mpn_addmul_1. No step of a chain allocates.
// Deviations:      none.
// Timing:          only exp by mpn_sec_powm is constant-time.
//
// Montgomery's rows beat mpn_tdiv_qr up to about 4096 bits. Beyond that they are a little slower,
// but there is then one method for every width.
//
// This file gathers chains.hpp and exp.hpp. The operations on curves start from curves.hpp, and ECM
// from ecm.hpp.
#pragma once

#include "chains.hpp"
#include "exp.hpp"

namespace limbench::gmp {

template <class Config>
struct Traits {
  static constexpr u32 kDevice = LIMBENCH_ON_CPU;
  static constexpr u32 kLimbBits = GMP_NUMB_BITS;
  static constexpr u32 kRadixBits = GMP_NUMB_BITS * limbs_for(Config::kWords);
};

template <class Config>
using Add = ChainJob<Config, AddChain>;
template <class Config>
using Sub = ChainJob<Config, SubChain>;
template <class Config>
using Mul = ChainJob<Config, MulChain>;
template <class Config>
using Sqr = ChainJob<Config, SqrChain>;
template <class Config>
using Inv = ChainJob<Config, InvChain>;
template <class Config>
using WideMul = ChainJob<Config, WideProductChain>;
template <class Config>
using WideSqr = ChainJob<Config, WideSquareChain>;

}  // namespace limbench::gmp
