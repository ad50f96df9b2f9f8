// The critical path: the points 2^i R, and beside them the square root that is R's ordinate.
//
// R is (x, y) with y^2 = g = x^3 + b, so it is also (x y : g : y). Doubling and adding keep y as a
// factor of X and Z, and out of Y. So the chain stores (X / y : Y : Z / y), and never needs y.
//
// With U = Y^2 and V = 3 b Z^2, the doubling of Renes, Costello and Batina is
//
//   X' = 2 XY (U - 3V)    Y' = U^2 + 6 UV - 3 V^2    Z' = 8 ZY U    U' = Y'^2    V' = 64 U^2 UV
//
// That is two steps of five products. The sixth group takes two steps toward the root meanwhile.
#pragma once

#include "layout.cuh"

namespace limbench::right_to_left {

// g^((p + 1) / 4), as steps between slots. The exponent is 223 ones, a zero, 22 ones, and 00001100.
struct RootChain {
  struct Step {
    u8 target, factor;  // the other factor is the last step's target
  };
  struct alignas(4) Trip {
    Step steps[2];
  } trips[kDoublings + 1];  // the last is fetched, but not taken

  constexpr RootChain() : trips{} {
    int count = 0, unused = kPowers + 2;
    Slot last = kG;
    const auto append = [&](Slot target, Slot factor) {
      trips[count / 2].steps[count % 2] = {static_cast<u8>(target), static_cast<u8>(factor)};
      last = target, ++count;
    };
    const auto square = [&](int times) {
      while (times-- > 0) append(kPowers + count % 2, last);
    };
    const auto shift_in = [&](int bits, Slot factor) {
      square(bits);
      append(unused++, factor);
      return last;
    };
    // ones_k is g to the power of k ones.
    const Slot ones_2 = shift_in(1, kG), ones_3 = shift_in(1, kG);
    shift_in(3, ones_3), shift_in(3, ones_3);
    const Slot ones_11 = shift_in(2, ones_2), ones_22 = shift_in(11, ones_11);
    const Slot ones_44 = shift_in(22, ones_22), ones_88 = shift_in(44, ones_44);
    shift_in(88, ones_88), shift_in(44, ones_44), shift_in(3, ones_3);
    shift_in(23, ones_22), shift_in(6, ones_2), square(2);
  }
};

inline constexpr Slot kRoot = RootChain().trips[kDoublings - 1].steps[1].target;
static_assert(kRoot == kPowers + 1, "the root's steps fill the chain exactly");

// Takes x in the chain's first slot. Leaves the root of g, or of -g if g has none, in kRoot.
LIMBENCH_DEVICE void run_chain(const RootChain& root) {
  enum : Slot { kU = kChainWorkspace, kV, kUU, kUV, kVV, kXY, kZY, k8U, k8UU, k8UV, k2U6V };
  constexpr Slot kSquare = kUU, kCube = kUV, kPoint = kChain, kNext = kChain + kPointSlots;
  const Multiplier lanes;
  lanes.multiply(lanes.own({{kSquare, kPoint + kX, kPoint + kX}, {kPoint + kZ, kOne, kOne}}));
  lanes.multiply({kCube, kSquare, kPoint + kX});
  lanes.add(Sum<2>{kPoint + kY, {{1, kCube}, {1, kB}}});
  lanes.multiply(lanes.own({{kG, kPoint + kY, kOne},
                            {kThreeG, kPoint + kY, kThree},
                            {kThreeGB, kPoint + kY, kThreeB},
                            {kU, kPoint + kY, kPoint + kY},
                            {kV, kPoint + kY, kThreeB}}));

  const Product first = lanes.own({{kUU, kU, kU},
                                   {kUV, kU, kV},
                                   {kVV, kV, kV},
                                   {kXY, kPoint + kX, kPoint + kY},
                                   {kZY, kPoint + kZ, kPoint + kY}});
  const Sum<3> sum = lanes.own<3>({{kNext + kY, {{1, kUU}, {6, kUV}, {-3, kVV}}},
                                   {k8U, {{8, kU}}},
                                   {k8UU, {{8, kUU}}},
                                   {k8UV, {{8, kUV}}},
                                   {k2U6V, {{2, kU}, {-6, kV}}}});
  const Product second = lanes.own({{kU, kNext + kY, kNext + kY},
                                    {kV, k8UU, k8UV},
                                    {kNext + kX, kXY, k2U6V},
                                    {kNext + kZ, kZY, k8U}});
  // The slots of a point move on with the chain.
  const auto stride = [](Slot slot) { return ptx::kept(slot >= kChain ? kPointSlots : 0); };
  const int first_stride = stride(first.left), sum_stride = stride(sum.target);
  const int target_stride = stride(second.target), operand_stride = stride(second.left);
  const bool on_root = lanes.group() == kGroups - 1;
  RootChain::Trip trip = root.trips[0];
  Slot power = kG;
  signal(0).raise();
#pragma unroll 1
  for (int i = 0; i < kDoublings; ++i) {
    const auto multiply = [&](const Product& own, int target_shift, int shift,
                              RootChain::Step step) {
      lanes.multiply({on_root ? step.target : own.target + target_shift,
                      on_root ? power : own.left + shift,
                      on_root ? step.factor : own.right + shift});
      power = step.target;
    };
    const RootChain::Trip next = root.trips[i + 1];
    multiply(first, 0, i * first_stride, trip.steps[0]);
    lanes.add(Sum<3>{sum.target + i * sum_stride, {sum.terms[0], sum.terms[1], sum.terms[2]}});
    multiply(second, i * target_stride, i * operand_stride, trip.steps[1]);
    signal(i + 1).raise();
    trip = next;
  }
}

}  // namespace limbench::right_to_left
