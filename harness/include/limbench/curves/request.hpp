// The curve of a limbench_request.
#pragma once

#include <bit>

#include "limbench/runtime/request.hpp"

namespace limbench {

template <int N>
constexpr int bit_length(const Limbs<N>& x) {
  int top = N - 1;
  while (top > 0 && x[top] == 0) --top;
  return 32 * top + std::bit_width(x[top]);
}

// The s of p = q 2^s + 1, for an odd p above 1.
template <int N>
constexpr int twos_below(const Limbs<N>& p) {
  int twos = 1;
  while ((p[twos / 32] >> twos % 32 & 1) == 0) ++twos;
  return twos;
}

// A library for curves with a cofactor is built for the length of n, under either binding. No other
// has the test for the subgroup.
template <class Config>
concept WithCofactor = requires { Config::kOrderBits; };

// y^2 = x^3 + a x + b modulo p, on which (gx, gy) has n multiples.
template <int N>
struct CurveNumbers {
  Limbs<N> p, a, b, gx, gy, n;

  bool operator==(const CurveNumbers&) const = default;
};

template <int N>
Limbs<N> cofactor_of(const limbench_request& request) {
  const bool given = std::ranges::any_of(
      std::span(request.parameters, request.parameter_count),
      [](const limbench_parameter& each) { return std::string_view(each.name) == "h"; });
  return given ? parameter<N>(request, "h") : Limbs<N>{1};
}

// Checks only what is cheap to. That n is a prime, and the curve has h n points, is the caller's
// word.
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
  const Limbs<N> h = cofactor_of<N>(request);
  const int order_bits = bit_length(curve.n);
  if constexpr (WithCofactor<Config>) {
    require(Limbs<N>{1} < h, "this library was built for curves with a cofactor h above 1");
    require(order_bits == Config::kOrderBits,
            "this library was built for an n of " + std::to_string(Config::kOrderBits) + " bits");
  } else {
    require(h == Limbs<N>{1}, "this library was built for curves without a cofactor");
    require(order_bits + 1 >= bit_length(p), "n is too short for a curve without a cofactor");
  }
  if constexpr (Config::kCompileTime) {
    require(curve.a == Config::coefficient_a(), "this library was compiled for another a");
  }
  return curve;
}

}  // namespace limbench
