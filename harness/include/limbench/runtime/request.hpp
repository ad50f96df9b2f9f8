// Reading and validating a limbench_request.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "limbench/limbs.cuh"
#include "limbench/runtime/error.hpp"

namespace limbench {

inline void require_columns(const limbench_request& request, const std::vector<u32>& inputs,
                            const std::vector<u32>& outputs) {
  const auto expect = [&](std::span<const u32> given, const std::vector<u32>& wanted,
                          const char* side) {
    const auto text = [](std::span<const u32> widths) {
      std::string list;
      for (u32 words : widths) list += (list.empty() ? "" : ", ") + std::to_string(32 * words);
      return "(" + list + ")";
    };
    require(std::ranges::equal(given, wanted), std::string(request.operation) +
                                                   " in this build has " + side + " of " +
                                                   text(wanted) + " bits, not " + text(given));
  };
  expect({request.input_words, request.input_count}, inputs, "inputs");
  expect({request.output_words, request.output_count}, outputs, "results");
}

template <int N>
Limbs<N> parameter(const limbench_request& request, const std::string& name) {
  for (const auto& given : std::span(request.parameters, request.parameter_count)) {
    if (name != given.name) continue;
    u32 count = given.word_count;
    while (count > 0 && given.words[count - 1] == 0) --count;
    require(count <= N, name + " needs " + std::to_string(32 * count) +
                            " bits, and this build has " + std::to_string(32 * N));
    Limbs<N> value{};
    std::copy_n(given.words, count, value.limb);
    return value;
  }
  throw Error(LIMBENCH_BAD_REQUEST, "the request has no parameter " + name);
}

template <class Config>
Limbs<Config::kWords> modulus_of(const limbench_request& request) {
  const auto p = parameter<Config::kWords>(request, "p");
  require(p[0] % 2 == 1 && Limbs<Config::kWords>{1} < p, "the modulus must be odd and at least 3");
  if constexpr (Config::kCompileTime) {
    require(p == Config::modulus(), "this library was compiled for another modulus");
  }
  return p;
}

}  // namespace limbench
