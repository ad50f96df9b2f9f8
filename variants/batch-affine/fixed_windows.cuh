// Multiplying the generator by signed windows: a round for each window of its table but the top
// one.
//
// They are summed from the top, so by jacobian/digits.cuh only the last addition can be
// exceptional.
#pragma once

#include "jacobian/lookup.cuh"
#include "jacobian/table.cuh"
#include "program.cuh"

namespace limbench::affine {

// The generator's table in tiles, for a warp to read 32 entries at a time.
template <class Curve, class Rows>
struct TiledTable {
  using Tiles = Scratch<typename Curve::Point, 1, Layout::tiles>;
  static constexpr u64 kBytes = Rows::kBytes, kStrips = Rows::kEntries / kWarpThreads;

  struct TilingKernel : KernelTraits<1> {
    const typename Curve::Point* rows;
    Tiles tiles;

    LIMBENCH_DEVICE void operator()() const {
      const u64 entry = ptx::thread_in_grid();
      if (entry < Rows::kEntries) tiles.set(entry / kWarpThreads, 0, rows[entry]);
    }
  };

  static std::shared_ptr<void> of(const Curve& curve) {
    const auto rows = Rows::of(curve), tiles = allocate(kBytes), stream = make_stream();
    const curves::Pass pass{0, {stream.get()}, {}};
    const auto* entries = static_cast<const typename Curve::Point*>(rows.get());
    pass.run(TilingKernel{{}, entries, Region{tiles.get(), kStrips}}, Rows::kEntries);
    pass.stream.wait();
    return tiles;
  }
};

template <class Settings, class Curve = typename Settings::Curve>
struct FixedByWindows : Program<Curve> {
  using Element = typename Curve::Element;
  using Point = typename Curve::Point;
  using Runs = std::array<Element, 1>;
  using State = Result<Curve>;

  static constexpr int kBits = Settings::kTable;
  using Rows = jacobian::GeneratorTable<Curve, kBits, !Settings::kSecret>;
  static constexpr bool kShuffles =
      Settings::kSecret && Curve::kLanes == 1 && Rows::kWindowEntries >= kWarpThreads;
  using Table = std::conditional_t<kShuffles, TiledTable<Curve, Rows>, Rows>;

  static constexpr const char* kName = "FixedByWindows";
  static constexpr int kRounds = Rows::kWindows - 1, kRuns = 1;
  using Digits = DigitScratch<kBits, kRounds, Settings::kLayout>;
  using Sums = Scratch<Point, 1, Settings::kLayout>;
  static constexpr u64 kPointBytes = Sums::kSlotBytes, kDigitBytes = Digits::kSlotBytes;

  const u32* scalars;
  Digits digits;
  Sums sums;
  Point* table;

  LIMBENCH_DEVICE State start(const Lines<Curve>& lines, Strip strip) const {
    const auto k = this->odd_digits(scalars, strip);
    digits.fill(strip,
                [&](int round) { return code_of(k.template at<kBits>(kBits * window_of(round))); });
    return {entry<true>(lines, kRounds, k.template top<Rows::kTopBits>(Rows::kTopBit))};
  }
  LIMBENCH_DEVICE State load(const Lines<Curve>&, int, Strip strip) const {
    return {sums.get(strip)};
  }
  LIMBENCH_DEVICE void store(int, Strip strip, const State& state) const {
    sums.set(strip, 0, state.sum);
  }
  LIMBENCH_DEVICE void prefetch(int round, Strip strip) const {
    sums.prefetch(strip);
    digits.prefetch(strip, round);
  }

  template <bool Whole>
  LIMBENCH_DEVICE Point operand(const Lines<Curve>& lines, int round, Strip strip) const {
    return entry<Whole>(lines, window_of(round), digit_of(digits.get(strip, round)));
  }

  LIMBENCH_DEVICE Runs runs(const Lines<Curve>& lines, int round, const State& state,
                            const Point& addend) const {
    return {round < kRounds - 1 ? lines.chord_run(state.sum, addend.x)
                                : lines.any_run(state.sum, addend.x)};
  }

  template <class Invert>
  LIMBENCH_DEVICE void advance(const Lines<Curve>& lines, int round, Strip, State& state,
                               const Point& addend, const Invert& invert) const {
    const auto line =
        round < kRounds - 1 ? lines.chord(state.sum, addend) : lines.any(state.sum, addend);
    state = {lines.sum(state.sum, line, invert(Runs{line.run})[0]), line.vertical};
  }

 private:
  LIMBENCH_DEVICE static int window_of(int round) { return kRounds - 1 - round; }

  template <bool Whole>
  LIMBENCH_DEVICE Point entry(const Lines<Curve>& lines, int window, jacobian::Digit digit) const {
    const u64 first = window * Rows::kWindowEntries;
    const auto row = [&](u32 i) { return curves::Points<Curve>{table}[first + i]; };
    Point found;
    if constexpr (kShuffles) {
      found = shuffled<Whole>(lines, first / kWarpThreads, digit.index);
    } else if constexpr (Settings::kSecret) {
      found = jacobian::scan<Rows::kWindowEntries>(lines, digit.index, row);
    } else {
      found = row(digit.index);
    }
    return Whole ? lines.negate_if(digit.negative, found) : Point{found.x};
  }

  // As jacobian::across_the_warp, but from tiles, and of x alone where that will do.
  template <bool Whole>
  LIMBENCH_DEVICE Point shuffled(const Lines<Curve>& lines, Strip first, u32 index) const {
    constexpr int kWords = (Whole ? 2 : 1) * sizeof(Element) / sizeof(u32);
    const typename Table::Tiles tiles(Region{table, Table::kStrips});
    const auto offer = [&](u32 tile) {
      Point point = tiles.get(first + tile);
      u32 words[kWords];
      __builtin_memcpy(words, &point, sizeof(words));
#pragma unroll
      for (u32& word : words) word = Lanes<kWarpThreads>::from(index % kWarpThreads, word);
      __builtin_memcpy(&point, words, sizeof(words));
      return point;
    };
    Point found = offer(0);
#pragma unroll 3
    for (u32 tile = 1; tile < Rows::kWindowEntries / kWarpThreads; ++tile) {
      found = lines.select(tile == index / kWarpThreads, offer(tile), found);
    }
    return found;
  }
};

}  // namespace limbench::affine
