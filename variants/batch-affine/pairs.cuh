// Batched addition, the paper's section 3.3: one round, straight from the operation's own points.
#pragma once

#include "program.cuh"

namespace limbench::affine {

template <class Curve>
struct SumsOfPairs : Program<Curve> {
  using Point = typename Curve::Point;
  using Runs = std::array<typename Curve::Element, 1>;
  using State = Result<Curve>;
  static constexpr const char* kName = "SumsOfPairs";
  static constexpr int kRounds = 1, kRuns = 1;
  static constexpr u64 kPointBytes = 0, kDigitBytes = 0;

  curves::Points<Curve> first, second;

  LIMBENCH_DEVICE State start(const Lines<Curve>& lines, Strip strip) const {
    return {this->point(lines, first, strip)};
  }
  LIMBENCH_DEVICE State load(const Lines<Curve>& lines, int, Strip strip) const {
    return start(lines, strip);
  }
  LIMBENCH_DEVICE void store(int, Strip, const State&) const {}
  LIMBENCH_DEVICE void prefetch(int, Strip) const {}

  template <bool Whole>
  LIMBENCH_DEVICE Point operand(const Lines<Curve>& lines, int, Strip strip) const {
    return this->point(lines, second, strip);
  }

  LIMBENCH_DEVICE Runs runs(const Lines<Curve>& lines, int, const State& state,
                            const Point& addend) const {
    return {lines.any_run(state.sum, addend.x)};
  }

  template <class Invert>
  LIMBENCH_DEVICE void advance(const Lines<Curve>& lines, int, Strip, State& state,
                               const Point& addend, const typename Curve::Element& before,
                               const Invert& invert) const {
    const auto line = lines.any(state.sum, addend);
    state = {lines.sum(state.sum, line, invert(before, line.run)), line.vertical};
  }
};

}  // namespace limbench::affine
