// Multiplying an unknown point by signed windows, with every doubling and addition a round.
//
// Round 0 finds 2P, round 1 adds P to it, and the next ones add 2P, for the item's own table of odd
// multiples. Then each window is so many doublings and one addition. By jacobian/digits.cuh only
// the last addition can be exceptional, and n is too large for one of the table's to be.
#pragma once

#include "jacobian/lookup.cuh"
#include "program.cuh"

namespace limbench::affine {

template <class Settings, class Curve = typename Settings::Curve>
struct UnknownByWindows : Program<Curve> {
  using Element = typename Curve::Element;
  using Point = typename Curve::Point;
  using Runs = std::array<Element, 1>;
  using State = Result<Curve>;

  static constexpr int kBits = Settings::kWindow, kEntries = 1 << (kBits - 1);
  static constexpr int kBelowTop = (Curve::kScalarBits - 1) / kBits, kTopBit = kBelowTop * kBits;
  static constexpr const char* kName = "UnknownByWindows";
  static constexpr int kRounds = kEntries + kBelowTop * (kBits + 1), kRuns = 1;

  static constexpr bool kSecret = Settings::kSecret;
  static constexpr Layout kLayout = Settings::kLayout;
  using Digits = DigitScratch<kBits, kBelowTop + 1, kLayout>;
  using Coordinates = Scratch<Element, 2 + kSecret, kLayout>;
  using Multiples =
      Scratch<Point, kEntries, kLayout == Layout::tiles && !kSecret ? Layout::records : kLayout>;
  static constexpr u64 kPointBytes = Coordinates::kSlotBytes, kDigitBytes = Digits::kSlotBytes;

  const u32* scalars;
  Digits digits;
  Coordinates coordinates;
  curves::Points<Curve> given;
  Multiples multiples;

  LIMBENCH_DEVICE State start(const Lines<Curve>& lines, Strip strip) const {
    const auto k = this->odd_digits(scalars, strip);
    digits.fill(strip, [&](int place) {
      return code_of(place == 0 ? k.template top<kBits>(kTopBit)
                                : k.template at<kBits>(kTopBit - place * kBits));
    });
    const Point point = this->point(lines, given, strip);
    multiples.set(strip, 0, point);
    return {point};
  }
  LIMBENCH_DEVICE State load(const Lines<Curve>&, int, Strip strip) const {
    return {{coordinates.get(strip, kX), coordinates.get(strip, kY)}};
  }
  LIMBENCH_DEVICE void store(int, Strip strip, const State& state) const {
    coordinates.set(strip, kX, state.sum.x);
    coordinates.set(strip, kY, state.sum.y);
  }
  LIMBENCH_DEVICE void prefetch(int, Strip strip) const {
    coordinates.prefetch(strip, kX);
    coordinates.prefetch(strip, kY);
  }

  // A secret digit costs a read of the whole table. So the compress step reads every x, and leaves
  // the one that it found for the decompress step, which reads every y.
  template <bool Whole>
  LIMBENCH_DEVICE Point operand(const Lines<Curve>& lines, int round, Strip strip) const {
    if (!adds(round)) return {};
    if (round < kEntries) return multiples.get(strip, round == 1 ? 0 : kDoubled);
    const auto [index, negative] = digit_of(digits.get(strip, (round - kEntries) / kPeriod + 1));
    Point found = multiple(lines, strip, index);
    if constexpr (kSecret && Whole) found.x = coordinates.get(strip, kFoundX);
    if constexpr (kSecret && !Whole) coordinates.set(strip, kFoundX, found.x);
    return Whole ? lines.negate_if(negative, found) : Point{found.x};
  }

  LIMBENCH_DEVICE Runs runs(const Lines<Curve>& lines, int round, const State& state,
                            const Point& addend) const {
    return {!adds(round)          ? lines.tangent_run(state.sum)
            : round < kRounds - 1 ? lines.chord_run(state.sum, addend.x)
                                  : lines.any_run(state.sum, addend.x)};
  }

  template <class Invert>
  LIMBENCH_DEVICE void advance(const Lines<Curve>& lines, int round, Strip strip, State& state,
                               const Point& addend, const Element& before,
                               const Invert& invert) const {
    const auto line = !adds(round)          ? lines.tangent(state.sum)
                      : round < kRounds - 1 ? lines.chord(state.sum, addend)
                                            : lines.any(state.sum, addend);
    state = {lines.sum(state.sum, line, invert(before, line.run)), line.vertical};
    if (round >= kEntries) return;
    multiples.set(strip, round == 0 ? kDoubled : round, state.sum);
    if (round == kEntries - 1) {
      const auto [index, negative] = digit_of(digits.get(strip, 0));
      state.sum = lines.negate_if(negative, multiple(lines, strip, index));
    }
  }

 private:
  enum { kX, kY, kFoundX };
  static constexpr u32 kPeriod = kBits + 1;
  static constexpr int kDoubled = kEntries - 1;  // 2P waits in the entry that is made last

  LIMBENCH_DEVICE static bool adds(int round) {
    return round < kEntries ? round > 0 : (round - kEntries) % kPeriod == kBits;
  }

  LIMBENCH_DEVICE Point multiple(const Lines<Curve>& lines, Strip strip, u32 index) const {
    const auto entry = [&](u32 i) { return multiples.get(strip, i); };
    if constexpr (kSecret) {
      return jacobian::scan<kEntries>(lines, index, entry);
    } else {
      return entry(index);
    }
  }
};

}  // namespace limbench::affine
