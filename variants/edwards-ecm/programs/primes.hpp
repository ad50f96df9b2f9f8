// The primes of stage 2, sieved a segment at a time.
#pragma once

#include <algorithm>
#include <vector>

#include "limbench/runtime/request.hpp"

namespace limbench::edwards_ecm::programs {

// Stage 2 covers the primes above `done`, up to `b2`.
struct Range {
  static constexpr u64 kMaxSpan = 1 << 28;  // the pairs take four bytes for each prime

  u64 done, b2, giant;

  static Range of(const limbench_request& request) {
    const auto read = [&](const char* name) {
      const Limbs<2> words = parameter<2>(request, name);
      return u64{words[1]} << 32 | words[0];
    };
    const auto [done, b2, giant] = Range{read("done"), read("b2"), read("giant")};
    require(done >= 1 && b2 > done && b2 >> 48 == 0, "stage 2 needs 1 <= done < b2 < 2^48");
    require(b2 - done <= kMaxSpan, "b2 may exceed done by at most " + std::to_string(kMaxSpan));
    require(giant == 6 || giant == 30 || giant == 210 || giant == 2310,
            "giant must be 6, 30, 210 or 2310");
    return {done, b2, giant};
  }

  // The k whose k giant is nearest to q. A tie goes to the lower.
  u64 nearest(u64 q) const { return (q + giant / 2 - 1) / giant; }
};

class Sieve {
 public:
  explicit Sieve(const Range& range) : range_(range) {
    u64 root = 1;
    while (root * root <= range.b2) root *= 2;
    std::vector<u8> composite(root / 2);
    for (u64 p = 3; p * p <= range.b2; p += 2) {
      if (composite[p / 2]) continue;
      small_primes_.push_back(p);
      for (u64 k = p * p; k < root; k += 2 * p) composite[k / 2] = true;
    }
  }

  // Moves to the numbers that are nearest to the giant steps from `first` to `last`.
  void visit(u64 first, u64 last) {
    const u64 half = range_.giant / 2;
    low_ = first == 0 ? range_.done + 1 : std::max(range_.done, first * range_.giant - half) + 1;
    high_ = std::min(range_.b2, last * range_.giant + half);
    const u64 size = high_ / 2 - low_ / 2 + 1;
    marks_.assign(size, false);
    composite_ = marks_.data();  // a GPU library's host code is not optimised
    for (const u64 p : small_primes_) {
      const u64 multiple = p * std::max(p, ceil_div(low_, p) | 1);
      for (u64 i = multiple / 2 - low_ / 2; i < size; i += p) composite_[i] = true;
    }
  }

  // Whether q is a prime of the range, and of the segment.
  bool holds(u64 q) const {
    return q >= low_ && q <= high_ && (q % 2 == 1 ? !composite_[q / 2 - low_ / 2] : q == 2);
  }

 private:
  Range range_;
  std::vector<u32> small_primes_;
  std::vector<u8> marks_;
  u8* composite_ = nullptr;  // of the odd numbers
  u64 low_ = 0, high_ = 0;
};

}  // namespace limbench::edwards_ecm::programs
