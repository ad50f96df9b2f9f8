// A kernel that inverts one element for each item, sharing inversions by Montgomery's trick.
//
// Each thread takes several rows in turn. A row then costs three products and its share of one
// inversion, which takes as long as about a hundred.
#pragma once

#include "limbench/curves/engine.cuh"

namespace limbench::curves {

// Steps has
//
//   field()                       an Arithmetic
//   element(field, row)           the element to invert. It is asked for twice, and may be zero
//   use(field, row, inverse, is_zero)
template <class Steps, Inversion Method, bool Shared,
          class Arithmetic = decltype(std::declval<Steps>().field())>
struct InversionKernel : KernelTraits<Arithmetic::kLanes> {
  using Group = Lanes<Arithmetic::kLanes>;
  static constexpr int kMostRows = Shared ? 32 : 1;

  Steps steps;
  u64 count, groups;

  // Fewer rows to a thread where more would leave a large GPU idle.
  static void run(const Pass& pass, const Steps& steps) {
    constexpr u64 kFewestRows = Shared ? 4 : 1;
    const u64 rows = pass.count * Arithmetic::kLanes / kBusyThreads;
    const u64 groups = ceil_div(pass.count, std::clamp<u64>(rows, kFewestRows, kMostRows));
    pass.run(InversionKernel{{}, steps, pass.count, groups}, groups);
  }

  LIMBENCH_DEVICE void operator()() const {
    const u64 group = ptx::thread_in_grid() / Arithmetic::kLanes;
    const auto row = [&](int turn) {
      return Row::at(group < groups ? group + turn * groups : count, count);
    };
    if (!Group::anyone_needs(group < groups)) return;
    const Arithmetic field = steps.field();
    const auto one = field.one();

    // A zero would spoil every row of the thread, so 1 stands in for it.
    typename Arithmetic::Element product = one, before[kMostRows];
    u32 zeros = 0;
    int turn = 0;
#pragma unroll 1
    for (; turn < kMostRows && Group::anyone_needs(!row(turn).is_spare()); ++turn) {
      const auto x = steps.element(field, row(turn));
      const bool is_zero = field.is_zero(x) | row(turn).is_spare();
      zeros |= u32{is_zero} << turn;
      before[turn] = product;
      product = field.mul(product, field.select(is_zero, one, x));
    }
    auto inverse = field.template inverse<Method>(product);
#pragma unroll 1
    while (--turn >= 0) {
      const bool is_zero = zeros >> turn & 1;
      const auto x = field.select(is_zero, one, steps.element(field, row(turn)));
      steps.use(field, row(turn), field.mul(inverse, before[turn]), is_zero);
      inverse = field.mul(inverse, x);
    }
  }
};

}  // namespace limbench::curves
