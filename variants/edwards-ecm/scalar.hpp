// The scalar of stage 1, as the doublings and additions that multiply a point by it.
//
// The scalar is lcm(1..B1) / lcm(1..done). It is applied in blocks, each a factor of it with its
// own table of multiples, so that building it takes time in proportion to B1.
//
// The first block is the power of two. What is left of the point then has odd order, unless a
// higher power of two divides that order, and on such points the addition law has no exception.
// So the result is the same for every schedule, even modulo a tiny prime.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "limbench/runtime/request.hpp"

namespace limbench::edwards_ecm {

// Zero doubles the point. An odd k adds k times the point that the block began with.
using Step = std::int16_t;

// Stage 1 goes from the bound `done` to the bound `b1`.
struct Bounds {
  static constexpr u32 kMaxSpan = 1 << 28;  // the steps take about three bytes for each unit

  u32 done, b1;

  static Bounds of(const limbench_request& request) {
    Bounds bounds{1, parameter<1>(request, "b1")[0]};
    for (const auto& given : std::span(request.parameters, request.parameter_count)) {
      if (std::string_view(given.name) == "done") bounds.done = parameter<1>(request, "done")[0];
    }
    require(bounds.done >= 1 && bounds.b1 > bounds.done, "b1 must be at least 2, and above done");
    require(bounds.b1 - bounds.done <= kMaxSpan,
            "b1 may exceed done by at most " + std::to_string(kMaxSpan));
    return bounds;
  }
};

// The odd prime p, once for each of its powers in (done, b1].
inline std::vector<u32> odd_prime_factors(Bounds bounds) {
  const u64 first = u64{bounds.done} + 1, last = bounds.b1;
  std::vector<u32> factors;
  std::vector<u8> small_composite(1 << 16), sieved(last - first + 1);
  u64 p = 3;
  for (; p * p <= last; p += 2) {
    if (small_composite[p]) continue;
    for (u64 k = p * p; k < small_composite.size(); k += p) small_composite[k] = true;
    for (u64 k = ceil_div(first, p) * p; k <= last; k += p) sieved[k - first] = true;
    for (u64 power = p; power <= last; power *= p) {
      if (power >= first) factors.push_back(p);
    }
  }
  for (p = std::max(p, first | 1); p <= last; p += 2) {
    if (!sieved[p - first]) factors.push_back(p);
  }
  return factors;
}

class Scalar {
 public:
  struct Block {
    u32 entries;  // it adds 1, 3, ..., 2 entries - 1 times its point, starting from the identity
    u64 begin, end;
  };

  // Each block gets the window, between these widths, that needs the fewest additions.
  Scalar(Bounds bounds, int narrowest, int widest) : narrowest_(narrowest), widest_(widest) {
    steps_.resize(std::bit_width(bounds.b1) - std::bit_width(bounds.done));
    if (!steps_.empty()) blocks_.push_back({0, 0, steps_.size()});

    std::vector<u64> product = {1};
    u64 pending = 1;
    for (const u32 factor : odd_prime_factors(bounds)) {
      if (std::bit_width(pending) + std::bit_width(factor) > 64) {
        multiply(product, std::exchange(pending, 1));
        if (product.size() == kBlockLimbs) append(std::exchange(product, {1}));
      }
      pending *= factor;
    }
    multiply(product, pending);
    if (pending > 1) append(product);
  }

  const std::vector<Block>& blocks() const { return blocks_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  // At this length the largest table adds a quarter of a percent to a block's products.
  static constexpr u64 kBlockLimbs = 1024;

  static void multiply(std::vector<u64>& number, u64 factor) {
    unsigned __int128 column = 0;
    for (u64 *limb = number.data(), *end = limb + number.size(); limb != end; ++limb) {
      column = (column >> 64) + static_cast<unsigned __int128>(*limb) * factor;
      *limb = static_cast<u64>(column);
    }
    if (column >> 64 != 0) number.push_back(column >> 64);
  }

  int window_for(u64 bits) const {
    const auto additions = [&](int width) { return bits / (width + 1) + (1 << (width - 2)); };
    int width = narrowest_;
    while (width < widest_ && additions(width + 1) < additions(width)) ++width;
    return width;
  }

  // The non-adjacent form of that width: odd digits below 2^(width - 1) in size, with at least
  // width - 1 zeros between them. It is found from the bottom up, and applied from the top down.
  void append(const std::vector<u64>& number) {
    const u64 bits = 64 * (number.size() - 1) + std::bit_width(number.back());
    const auto bit = [&](u64 i) -> int { return i < bits && number[i / 64] >> i % 64 & 1; };
    const int width = window_for(bits);
    std::vector<Step> reversed;
    u64 doublings = 0;
    int carry = 0;
    for (u64 i = 0; i < bits || carry != 0;) {
      if (bit(i) == carry) {
        ++i;
        continue;
      }
      int digit = carry;
      for (int j = 0; j < width; ++j) digit += bit(i + j) << j;
      carry = digit >> (width - 1);
      reversed.resize(reversed.size() + i - std::exchange(doublings, i));
      reversed.push_back(digit - (carry << width));
      i += width;
    }
    blocks_.push_back({1u << (width - 2), steps_.size(), steps_.size() + reversed.size()});
    steps_.insert(steps_.end(), reversed.rbegin(), reversed.rend());
  }

  int narrowest_, widest_;
  std::vector<Block> blocks_;
  std::vector<Step> steps_;
};

}  // namespace limbench::edwards_ecm
