// Stage 2 of the elliptic curve method, and the set-up of its curves, over any field.
//
// Source:          see stage_two.hpp and suyama.hpp.
// Representation:  the field's. A curve's elements lie in numbered slots of global memory.
// Ranges:          any odd modulus from 3 up, prime or not, and any integers of its width.
// Cost:            stage 2 takes about one product for each prime; a curve's set-up, 1700.
// Deviations:      see stage_two.hpp.
// Timing:          nothing here is constant-time.
//
// The other files, in the order to read them:
//
//   plan.hpp, writer.hpp       an operation as a list of instructions, and how formulas become one
//   stage_two.hpp, primes.hpp  stage 2
//   suyama.hpp                 from a number to a curve
//   stage_one.hpp              stage 1 past 1024 bits
//   kernels.cuh, job.cuh       following a plan on the GPU
#pragma once

#include "job.cuh"
#include "stage_two.hpp"
#include "suyama.hpp"

namespace limbench::edwards_ecm {

template <class Config>
using EcmStage2 = programs::PlannedJob<Config, programs::StageTwo, true>;
template <class Config>
using EcmCurves = programs::PlannedJob<Config, programs::SuyamaCurves>;

}  // namespace limbench::edwards_ecm
