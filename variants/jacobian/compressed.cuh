// The operations on a point that is given by its abscissa. The variant starts from engine.cuh.
#pragma once

#include "engine.cuh"
#include "limbench/ops/compressed.cuh"
#include "twisted_schnorr.cuh"

namespace limbench::jacobian {

template <class Config>
using Decompress = ops::Decompress<Engine<Config>>;
template <class Config>
using EcdsaRecover = ops::EcdsaRecover<Engine<Config>>;
template <class Config, class Curve = CurveOf<Config>>
using SchnorrVerify =
    std::conditional_t<Curve::kCoefficient == Coefficient::zero && !Curve::kHasCofactor,
                       TwistedSchnorr<Engine<Config>>, ops::SchnorrVerify<Engine<Config>>>;

}  // namespace limbench::jacobian
