// u R + v G for one item, by a block of four warps with a task each.
#pragma once

#include "chain.cuh"
#include "jacobian/table.cuh"
#include "limbench/ptx/bits.cuh"
#include "sos/generic_reduction.cuh"
#include "special/field.cuh"
#include "sum.cuh"

namespace limbench::right_to_left {

// u is split as u0 + u1 lambda, and a warp adds up the chain's points for each half.
enum Task { kFirstHalf, kSecondHalf, kGenerator, kDoubling };

template <class Config>
class Combination {
 public:
  // It checks the request and builds the table, in a field of one lane.
  using Curve =
      curves::Curve<special::ComparingField<Config>,
                    PositionalField<8, Separated<sos::Product, sos::GenericReduction>>, Config>;
  using Table = jacobian::GeneratorTable<Curve, kWindowBits>;

  Combination(const CurveNumbers<8>& curve, const void* table)
      : n(curve.n),
        glv_(jacobian::Lattice<8>(curve, {1}), curve.n),
        table_(static_cast<const typename Curve::Point*>(table)) {
    const Plain plain[] = {{1}, {3}, curve.b, glv_.beta, curve.p, curve.n};
    std::ranges::transform(plain, constants_, Number::of);
    for (int i = 0; i < kLimbs; ++i) constants_[kThreeB].set(i, 3 * constants_[kB][i]);
  }

  // A barrier must follow.
  LIMBENCH_DEVICE void prepare() const {
    const int thread = ptx::thread_in_block();
    if (thread < kConstants) at(thread) = constants_[thread];
    for (int i = thread; i < kSignals; i += kWarps * kWarpThreads) signal(i).reset();
  }

  // The doubling warp's task, for R's abscissa. R's ordinate may be given.
  LIMBENCH_DEVICE void double_point(const Plain& x, const Plain* y) const {
    put(kChain + kX, x);
    run_chain(root_);
    if (y) put(kRoot, *y);
    signal(kRootKnown).raise();
    const Multiplier lanes;
    lanes.multiply({kChainWorkspace, kRoot, kRoot});
    lanes.add(Sum<2>{kChainWorkspace + 1, {{1, kChainWorkspace}, {-1, kG}}});
    const int lane = lane_in_warp();
    const Plain own = canonical(at(lane == 0 ? kRoot : kChainWorkspace + 1), Config::modulus());
    if (lane == 0) shared().root_is_odd = own[0] & 1;
    if (lane == 1) shared().on_curve = is_zero(own);
    signal(kRootJudged).raise();
  }

  // The generator's warp's task, once it has left u and v in kScalars. Returns whether there is an
  // R whose ordinate has that parity. If so, u R + v G is in kResult.
  LIMBENCH_DEVICE bool add_all(bool odd) const {
    const int lane = lane_in_warp();
    jacobian::OddDigits<8> halves[2];
    glv_.split(canonical(at(kScalars), n), halves);
    const Naf nafs[2] = {naf_of(halves[0]), naf_of(halves[1])};
    if (lane == 0) shared().halves[0] = nafs[0], shared().halves[1] = nafs[1];
    signal(kRecoded).raise();

    // Each lane fetches the entry of one window.
    const auto digits = jacobian::OddDigits<8>::modulo(n, canonical(at(kScalars + 1), n));
    const jacobian::Digit digit = lane == kWindows - 1 ? digits.top<kWindowBits>(lane * kWindowBits)
                                                       : digits.at<kWindowBits>(lane * kWindowBits);
    const auto entry = table_[lane * Table::kWindowEntries + digit.index];
    const Slot point = kEntries + lane * kPointSlots;
    at(point + kX) = Number::of(entry.x), at(point + kY) = Number::of(entry.y);
    at(point + kZ) = at(kOne);
    const u32 negative = ptx::ballot(digit.negative);

    const RunningSum sum = sum_of(kGenerator);
    sum.reset();
#pragma unroll 1
    for (int i = 0; i < kWindows; ++i) sum.add(kEntries + i * kPointSlots, negative >> i & 1);

    signal(kRootJudged).wait();
    signal(kBothSummed).wait();
    sum.add(kResult, shared().root_is_odd != odd);
    sum.write(kResult, kOne, kOne);
    return shared().on_curve;
  }

  // The task of the other two warps.
  LIMBENCH_DEVICE static void add_half(Task task) {
    const RunningSum sum = sum_of(task);
    sum.reset();
    signal(kRecoded).wait();
    const Naf& naf = shared().halves[task];
#pragma unroll 1
    for (int word = 0; word < Naf::kWords; ++word) {
      const u32 negative = naf.negative[word];
#pragma unroll 1
      for (u32 left = naf.present[word]; left != 0; left &= left - 1) {
        const int bit = ptx::trailing_zeros(left), place = 32 * word + bit;
        signal(place).wait();
        sum.add(kChain + place * kPointSlots, negative >> bit & 1);
      }
    }
    if (task == kSecondHalf) {
      sum.write(kResult, kBeta, kOne);
      signal(kSecondSummed).raise();
    } else {
      signal(kSecondSummed).wait();
      sum.add(kResult, false);
      signal(kRootKnown).wait();
      sum.write(kResult, kRoot, kRoot);
      signal(kBothSummed).raise();
    }
  }

  Plain n;

 private:
  LIMBENCH_DEVICE static RunningSum sum_of(Task task) {
    return {kSums + int{task} * kSumSlots,
            task == kGenerator ? Twist{kThree, kThreeB} : Twist{kThreeG, kThreeGB}};
  }

  // The digits of k are the bits of 3k / 2 less those of k / 2, each rounded down. The index of a
  // top digit is a piece of k / 2.
  LIMBENCH_DEVICE static Naf naf_of(const jacobian::OddDigits<8>& k) {
    Limbs<Naf::kWords> half, whole;
#pragma unroll
    for (int i = 0; i < Naf::kWords; ++i) {
      half[i] = k.top<17>(32 * i).index | k.top<17>(32 * i + 16).index << 16;
      whole[i] = half[i] << 1 | (i == 0 ? 1 : half[i - 1] >> 31);
    }
    const auto three_halves = add_cc(whole, half);
    Naf naf{{}, select(k.top<1>(0).negative, three_halves, half)};
#pragma unroll
    for (int i = 0; i < Naf::kWords; ++i) naf.present[i] = three_halves[i] ^ half[i];
    return naf;
  }

  Number constants_[kConstants];
  RootChain root_;
  Endomorphism glv_;
  const typename Curve::Point* table_;
};

}  // namespace limbench::right_to_left
