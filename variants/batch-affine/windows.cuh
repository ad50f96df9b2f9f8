// Multiplying an unknown point by signed windows, with every doubling and addition a round.
//
// Round 0 finds 2P, and the next ones add it to P again and again, for the item's own table of odd
// multiples. Then each window is so many doublings and one addition. By jacobian/digits.cuh only
// the last addition can be exceptional, and n is too large for one of the table's to be.
#pragma once

#include "jacobian/digits.cuh"
#include "jacobian/lookup.cuh"
#include "program.cuh"

namespace limbench::affine {

template <class Settings, class Curve = typename Settings::Curve>
struct UnknownByWindows : Program<Curve> {
  using Point = typename Curve::Point;
  using Runs = std::array<typename Curve::Element, 1>;

  static constexpr int kBits = Settings::kWindow, kEntries = 1 << (kBits - 1);
  static constexpr int kBelowTop = (Curve::kScalarBits - 1) / kBits, kTopBit = kBelowTop * kBits;
  static constexpr const char* kName = "UnknownByWindows";
  static constexpr int kRounds = kEntries + kBelowTop * (kBits + 1), kRuns = 1;

  using Digits = DigitScratch<kBits, kBelowTop + 1, Settings::kLayout>;
  using Points = Scratch<Point, 2, Settings::kLayout>;
  using Multiples =
      Scratch<Point, kEntries,
              Settings::kLayout == Layout::tiles && !Settings::kSecret ? Layout::records
                                                                       : Settings::kLayout>;
  static constexpr u64 kPointBytes = Points::kSlotBytes, kDigitBytes = Digits::kSlotBytes;

  // The addend is kept, since finding it again would mean reading the whole table again.
  struct State : Result<Curve> {
    Point addend;
  };

  const u32* scalars;
  Digits digits;
  Points points;
  curves::Points<Curve> given;
  Multiples multiples;

  LIMBENCH_DEVICE State start(const Lines<Curve>& lines, Strip strip) const {
    const auto k = jacobian::OddDigits<Curve::kWords>::modulo(this->curve.numbers.n,
                                                              this->scalar(scalars, strip));
    digits.fill(strip, [&](int i) {
      const auto [index, negative] =
          i == 0 ? k.template top<kBits>(kTopBit) : k.template at<kBits>(kTopBit - i * kBits);
      return index << 1 | negative;
    });
    const Point point = this->point(lines, given, strip);
    multiples.set(strip, 0, point);
    return {{point}};
  }
  LIMBENCH_DEVICE State load(const Lines<Curve>&, int round, Strip strip) const {
    State state;
    state.sum = points.get(strip, kSum);
    if (adds(round)) state.addend = points.get(strip, kAddend);
    return state;
  }
  LIMBENCH_DEVICE void store(int round, Strip strip, const State& state) const {
    points.set(strip, kSum, state.sum);
    if (adds(round)) points.set(strip, kAddend, state.addend);
  }
  LIMBENCH_DEVICE void prefetch(int round, Strip strip) const {
    points.prefetch(strip, kSum);
    if (adds(round)) points.prefetch(strip, kAddend);
  }

  template <bool Whole>
  LIMBENCH_DEVICE NoOperand operand(const Lines<Curve>&, int, Strip) const {
    return {};
  }

  LIMBENCH_DEVICE Runs runs(const Lines<Curve>& lines, int round, const State& state,
                            NoOperand) const {
    return {!adds(round)          ? lines.tangent_run(state.sum)
            : round < kRounds - 1 ? lines.chord_run(state.sum, state.addend.x)
                                  : lines.any_run(state.sum, state.addend.x)};
  }

  template <class Invert>
  LIMBENCH_DEVICE void advance(const Lines<Curve>& lines, int round, Strip strip, State& state,
                               NoOperand, const Invert& invert) const {
    const auto line = !adds(round)          ? lines.tangent(state.sum)
                      : round < kRounds - 1 ? lines.chord(state.sum, state.addend)
                                            : lines.any(state.sum, state.addend);
    state.sum = lines.sum(state.sum, line, invert(Runs{line.run})[0]);
    state.infinite = line.vertical;

    // What the next round starts from. Read anew, it needs no registers meanwhile.
    const int next = round + 1;
    if (round == 0) {
      state.addend = state.sum;
      state.sum = multiples.get(strip, 0);
    } else if (round < kEntries) {
      multiples.set(strip, round, state.sum);
      state.addend = points.get(strip, kAddend);
    }
    if (next == kEntries || (next > kEntries && adds(next))) {
      state.addend = multiple(lines, strip, (next - kEntries + 1) / (kBits + 1));
      if (next == kEntries) state.sum = state.addend;
    }
  }

 private:
  enum { kSum, kAddend };

  LIMBENCH_DEVICE static bool adds(u32 round) {
    return round < kEntries ? round > 0 : (round - kEntries) % (kBits + 1) == kBits;
  }

  // For the digit at that place from the top.
  LIMBENCH_DEVICE Point multiple(const Lines<Curve>& lines, Strip strip, int place) const {
    const u32 code = digits.get(strip, place);
    const auto entry = [&](u32 i) { return multiples.get(strip, i); };
    if constexpr (Settings::kSecret) {
      return lines.negate_if(code & 1, jacobian::scan<kEntries>(lines, code >> 1, entry));
    } else {
      return lines.negate_if(code & 1, entry(code >> 1));
    }
  }
};

}  // namespace limbench::affine
