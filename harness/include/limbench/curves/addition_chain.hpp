// An addition chain for a fixed exponent, found on the host, as a program for a kernel.
//
// It is the shortest of two kinds. Sliding windows suit an exponent without a pattern. Those of the
// standard primes are a few long runs of ones: the powers x^(2^k - 1) are then built along a chain
// for the first run's length, by the continued fractions of Bergeron, Berstel, Brlek and Duboc
// (1989). The root modulo the secp256k1 prime comes to 253 squares and 13 products.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "limbench/curves/request.hpp"

namespace limbench::curves {

// Slot 0 holds x, and step i writes slot i + 1, or the last slot if there is no such.
struct ChainStep {
  static constexpr int kSlots = 20, kNoFactor = kSlots;

  static constexpr int slot_after(int steps) { return std::min(steps, kSlots - 1); }

  // The step gives source^(2^squarings) factor.
  u8 source, factor;
  std::uint16_t squarings;
};

template <int N>
class AdditionChain {
 public:
  // The exponent is at least 1.
  explicit AdditionChain(const Limbs<N>& exponent) {
    Bits bits;
    for (int i = 0; i < bit_length(exponent); ++i) bits.push_back(exponent[i / 32] >> i % 32 & 1);
    std::ranges::reverse(bits);
    Steps best = by_windows(bits, 5);
    const auto consider = [&](const Steps& other) {
      if (std::ssize(other) <= kMostSteps && cost(other) < cost(best)) best = other;
    };
    for (int width = 1; width < 5; ++width) consider(by_windows(bits, width));
    const int run = std::ranges::find(bits, 0) - bits.begin();
    for (int part = 1; part < run; ++part) consider(by_runs(bits, run, part));
    length = std::ssize(best);
    std::ranges::copy(best, steps);
  }

  // Windows of five bits take no more.
  static constexpr int kMostSteps = 32 * N / 5 + ChainStep::kSlots;

  ChainStep steps[kMostSteps] = {};
  int length;

 private:
  using Bits = std::vector<u8>;  // the most significant first
  using Steps = std::vector<ChainStep>;

  // The power in a slot, by the bits of its exponent, which begin and end with a one.
  struct Word {
    Bits bits;
    int slot;
  };

  // A square costs about three quarters of a product.
  static int cost(const Steps& steps) {
    int quarters = 0;
    for (const ChainStep& step : steps) {
      quarters += 3 * step.squarings + 4 * (step.factor != ChainStep::kNoFactor);
    }
    return quarters;
  }

  static int append(Steps& steps, int source, int squarings, int factor) {
    steps.emplace_back(source, factor, squarings);
    return ChainStep::slot_after(std::ssize(steps));
  }

  // Spells the exponent in words, taking the longest that fits each time. They come shortest first.
  static Steps spelled(const Bits& bits, const std::vector<Word>& words, Steps steps) {
    int slot = -1, squarings = 0;
    for (auto at = bits.begin(); at != bits.end();) {
      if (*at == 0) {
        ++at, ++squarings;
        continue;
      }
      const Word& word = *std::find_if(words.rbegin(), words.rend(), [&](const Word& each) {
        return std::ranges::mismatch(each.bits, std::ranges::subrange(at, bits.end())).in1 ==
               each.bits.end();
      });
      const int size = std::ssize(word.bits);
      slot = slot < 0 ? word.slot : append(steps, slot, squarings + size, word.slot);
      at += size, squarings = 0;
    }
    // The result is that of the last step.
    append(steps, slot, squarings, ChainStep::kNoFactor);
    return steps;
  }

  static Steps by_windows(const Bits& bits, int width) {
    Steps steps;
    std::vector<Word> words = {{{1}, 0}};
    const int square = width > 1 ? append(steps, 0, 1, ChainStep::kNoFactor) : 0;
    for (u32 odd = 3; odd >> width == 0; odd += 2) {
      Word word{{}, append(steps, words.back().slot, 0, square)};
      for (int bit = std::bit_width(odd); bit-- > 0;) word.bits.push_back(odd >> bit & 1);
      words.push_back(word);
    }
    return spelled(bits, words, steps);
  }

  // For a first run of that length, by a chain that passes through `part`. A chain of this kind
  // for a length of up to 521 has fewer terms than there are slots.
  static Steps by_runs(const Bits& bits, int run, int part) {
    std::vector<int> lengths;
    chain_through(lengths, run, part);
    Steps steps;
    std::vector<Word> words = {{{1}, 0}};
    for (int i = 1; i < std::ssize(lengths); ++i) {
      const int added = lengths[i] - lengths[i - 1];
      const int factor = std::ranges::find(lengths, added) - lengths.begin();
      words.push_back({Bits(lengths[i], 1), append(steps, i - 1, added, factor)});
    }
    return spelled(bits, words, steps);
  }

  // n = q k + r. So take a chain for k that has r, multiply by q bit by bit, and add r.
  static void chain_through(std::vector<int>& chain, int n, int k) {
    const u32 q = n / k, r = n % k;
    if (k == 1) {
      chain = {1};
    } else {
      chain_through(chain, k, std::max(r, 1u));
    }
    for (int bit = std::bit_width(q) - 1; bit-- > 0;) {
      chain.push_back(2 * chain.back());
      if (q >> bit & 1) chain.push_back(chain.back() + k);
    }
    if (r > 0) chain.push_back(chain.back() + r);
  }
};

}  // namespace limbench::curves
