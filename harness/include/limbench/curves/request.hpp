// The curve of a limbench_request.
#pragma once

#include "limbench/runtime/request.hpp"

namespace limbench {

// y^2 = x^3 + a x + b modulo p, whose n points are the multiples of (gx, gy).
template <int N>
struct CurveNumbers {
  Limbs<N> p, a, b, gx, gy, n;

  bool operator==(const CurveNumbers&) const = default;
};

// Checks only what is cheap to. That the numbers make a curve of prime order is the caller's word.
template <class Config>
CurveNumbers<Config::kWords> curve_of(const limbench_request& request) {
  constexpr int N = Config::kWords;
  const Limbs<N> p = modulus_of<Config>(request);
  const auto reduced = [&](const std::string& name) {
    const Limbs<N> value = parameter<N>(request, name);
    require(value < p, name + " must be below p");
    return value;
  };
  const CurveNumbers<N> curve{
      p, reduced("a"), reduced("b"), reduced("gx"), reduced("gy"), parameter<N>(request, "n")};
  require(curve.n[0] % 2 == 1 && Limbs<N>{1} < curve.n, "the order n must be odd and at least 3");
  require(p[N - 1] != 0 || curve.n[N - 1] != 0,
          "this library is for a wider curve, of up to " + std::to_string(32 * N) + " bits");
  if constexpr (Config::kCompileTime) {
    require(curve.a == Config::coefficient_a(), "this library was compiled for another a");
  }
  return curve;
}

}  // namespace limbench
