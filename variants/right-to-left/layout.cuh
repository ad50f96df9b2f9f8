// What a block keeps in shared memory.
#pragma once

#include "jacobian/glv.cuh"
#include "limbench/ptx/signal.cuh"
#include "multiplier.cuh"

namespace limbench::right_to_left {

// A point is (X : Y : Z) in three slots.
inline constexpr int kX = 0, kY = 1, kZ = 2, kPointSlots = 3;

inline constexpr int kWarps = 4;

// The square root sets the length of the chain, at two of its steps to a doubling.
inline constexpr int kDoublings = 133;

// The generator's table has a window for each lane.
inline constexpr int kWindows = kWarpThreads, kWindowBits = 256 / kWindows;

// The slots of a RunningSum, and of the powers on the way to the root.
inline constexpr int kSumSlots = 4 * kGroups, kPowerSlots = 16;

enum : Slot {
  // The host prepares these.
  kOne,
  kThree,
  kB,
  kBeta,
  kP,
  kN,
  kThreeB,  // of weight 3
  kConstants,

  // The doubling warp's. kG is g = x^3 + b.
  kG = kConstants,
  kThreeG,
  kThreeGB,
  kChainWorkspace,
  kPowers = kChainWorkspace + 11,
  kChain = kPowers + kPowerSlots,  // point i is 2^i R

  // The adding warps'.
  kSums = kChain + (kDoublings + 1) * kPointSlots,
  kScalars = kSums + (kWarps - 1) * kSumSlots,  // u, v and their divisor
  kEntries = kScalars + 3,                      // of the generator's table, one from each window
  kResult = kEntries + kWindows * kPointSlots,
  kSlots = kResult + kPointSlots,
};

// Half of a scalar in non-adjacent form: where its digits are not zero, and where they are -1.
struct Naf {
  static constexpr int kWords = 5;
  Limbs<kWords> present, negative;
};
using Endomorphism = jacobian::Endomorphism<8, 256>;
static_assert(Endomorphism::kHalfBits <= kDoublings);

// Signal i says that the chain's point i is there. The others tell of these:
enum {
  kRecoded = kDoublings + 1,  // Shared::halves
  kSecondSummed,              // kResult has the second half's multiple of R
  kRootKnown,                 // kRoot
  kRootJudged,                // Shared::on_curve and root_is_odd
  kBothSummed,                // kResult has u R
  kSignals,
};

struct Shared {
  Number numbers[kSlots];
  Naf halves[2];
  ptx::Signal signals[kSignals];
  bool on_curve, root_is_odd;
};

LIMBENCH_DEVICE Shared& shared() { return *static_cast<Shared*>(ptx::shared_memory()); }
LIMBENCH_DEVICE ptx::Signal& signal(int which) { return shared().signals[which]; }

}  // namespace limbench::right_to_left
