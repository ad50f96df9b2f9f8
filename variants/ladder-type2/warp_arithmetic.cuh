// RNS Montgomery multiplication within one warp, for the least latency.
//
// A team of n lanes has a channel of each base in each lane. Up to three teams hold the same
// values, share out the products of a set, and then tell each other their results.
//
// Representation:  signed words, scaled as warp_constants.hpp says, and never fully reduced.
// Ranges:          rns::SignedShape has the bounds, on values and on residues. `multiply` takes
//                  sums whose coefficients' magnitudes add up to its weight at most.
// Cost:            for a sum of k products, 2k + 2n + 6 wide multiplications and 2n + 2 shuffles.
#pragma once

#include <algorithm>
#include <array>

#include "limbench/ptx/gather.cuh"
#include "limbench/ptx/signed_multiply.cuh"
#include "warp_constants.hpp"

namespace limbench::ladder {

// Linear combinations are those of the words. Their coefficients may add up to seven.
struct Signed {
  i32 first, second;
  u32 extra;  // Shenoy's channel, which costs nothing where no result depends on it

  friend LIMBENCH_DEVICE Signed operator+(const Signed& x, const Signed& y) {
    return {x.first + y.first, x.second + y.second, x.extra + y.extra};
  }
  friend LIMBENCH_DEVICE Signed operator*(i32 small, const Signed& x) {
    return {small * x.first, small * x.second, small * x.extra};
  }
  friend LIMBENCH_DEVICE Signed operator-(const Signed& x) { return -1 * x; }
  friend LIMBENCH_DEVICE Signed operator-(const Signed& x, const Signed& y) { return x + -y; }
  friend LIMBENCH_DEVICE Signed select(bool condition, const Signed& x, const Signed& y) {
    return {condition ? x.first : y.first, condition ? x.second : y.second,
            condition ? x.extra : y.extra};
  }
};

// A sum of products, kept as its factors until a team takes it on.
template <int Terms>
struct Products {
  Signed left[Terms], right[Terms];

  template <int More>
  LIMBENCH_DEVICE Products<Terms + More> operator+(const Products<More>& other) const {
    auto sum = padded<Terms + More>();
#pragma unroll
    for (int i = 0; i < More; ++i) {
      sum.left[Terms + i] = other.left[i];
      sum.right[Terms + i] = other.right[i];
    }
    return sum;
  }

  template <int Size>
  LIMBENCH_DEVICE Products<Size> padded() const {
    Products<Size> sum{};
#pragma unroll
    for (int i = 0; i < Terms; ++i) sum.left[i] = left[i], sum.right[i] = right[i];
    return sum;
  }
};

LIMBENCH_DEVICE Products<1> operator*(const Signed& x, const Signed& y) { return {{x}, {y}}; }

template <rns::SignedShape kShape, rns::Exact kExtension>
class WarpArithmetic {
  static constexpr int kCount = kShape.channels;
  static constexpr int kTeams = std::min(3, kWarpThreads / kCount);
  static constexpr i32 kUnit = 1 << kShape.channel_bits;
  static constexpr bool kShenoy = kExtension == rns::Exact::shenoy;
  static_assert(kTeams >= 1, "a base must fit a warp");
  using Digits = std::array<i32, kCount>;

 public:
  // The lanes that are left over repeat some of the last team's.
  LIMBENCH_DEVICE explicit WarpArithmetic(const WarpConstants<kCount>& constants)
      : channel_(lane() % kCount),
        team_(std::min(lane() / kCount, kTeams - 1)),
        own_(constants.lane[channel_]),
        extra_(constants.extra) {}

  LIMBENCH_DEVICE static int lane() { return ptx::thread_in_block() % kWarpThreads; }

  // Horner's rule from the lowest word, where each reduction divides by R.
  template <int N>
  LIMBENCH_DEVICE Signed load(const Limbs<N>& x) const {
    const auto residue = [&](const SignedChannel& channel) {
      i32 sum = 0;
#pragma unroll
      for (int i = 0; i < N; ++i) sum = reduce(sum + i64{x[i]} * channel.entry, channel);
      return reduce(sum, channel);
    };
    return {residue(own_.first), residue(own_.second), x[0]};
  }

  // The residue of the second base, lifted by a multiple of its channel so that it is positive.
  LIMBENCH_DEVICE u32 xi(const Signed& x) const { return x.second + 2 * own_.second.m; }

  // Each sum, divided by A modulo p. A team that has several takes them through each stage
  // together, so that their latencies overlap.
  template <int... Terms>
  LIMBENCH_DEVICE std::array<Signed, sizeof...(Terms)> multiply(
      const Products<Terms>&... given) const {
    constexpr int kSize = sizeof...(Terms), kTurns = ceil_div(kSize, kTeams);
    constexpr int kTerms = std::max({Terms...});
    const Products<kTerms> sums[kTurns * kTeams] = {given.template padded<kTerms>()...};
    Signed mine[kTurns];
    Digits digits[kTurns];
    std::array<Signed, kSize> results{};
    const auto each_turn = [](const auto& stage) {
#pragma unroll
      for (int turn = 0; turn < kTurns; ++turn) stage(turn);
    };
    const auto share = [&](auto member) {
      each_turn([&](int turn) {
        if constexpr (kTeams == 1) {
          results[turn].*member = mine[turn].*member;
        } else {
          const auto all = ptx::gather<kTeams, kCount>(mine[turn].*member, channel_);
#pragma unroll
          for (int team = 0; team < kTeams; ++team) {
            const int index = turn * kTeams + team;
            if (index < kSize) results[index].*member = all[team];
          }
        }
      });
    };

    each_turn([&](int turn) { mine[turn] = evaluate(sums + turn * kTeams); });
    each_turn([&](int turn) { digits[turn] = from_team(mine[turn].first); });
    each_turn([&](int turn) { extend_to_second(digits[turn], mine[turn]); });
    each_turn([&](int turn) { digits[turn] = from_team(mine[turn].second); });
    share(&Signed::second);
    if constexpr (kShenoy) share(&Signed::extra);
    each_turn([&](int turn) { extend_to_first(digits[turn], mine[turn]); });
    share(&Signed::first);
    return results;
  }

 private:
  // t / R modulo the channel, within m / 2 of t / R.
  LIMBENCH_DEVICE static i32 reduce(i64 t, const SignedChannel& channel) {
    const i32 quotient = static_cast<u32>(t) * channel.minus_inverse;
    return static_cast<i32>(ptx::mad_wide_signed(quotient, channel.m, t) >> 32);
  }

  LIMBENCH_DEVICE static bool within(i32 residue, double units) {
    return -units * kUnit <= residue && residue <= units * kUnit;
  }

  LIMBENCH_DEVICE Digits from_team(i32 residue) const {
    return ptx::gather<kCount>(residue, team_ * kCount);
  }

  // The sum that falls to this team, channel by channel. In the first base that is xi.
  template <int Terms>
  LIMBENCH_DEVICE Signed evaluate(const Products<Terms>* sums) const {
    i64 first = 0, second = 0;
    u32 extra = 0;
#pragma unroll
    for (int i = 0; i < Terms; ++i) {
      Signed left = sums[0].left[i], right = sums[0].right[i];
#pragma unroll
      for (int team = 1; team < kTeams; ++team) {
        left = select(team == team_, sums[team].left[i], left);
        right = select(team == team_, sums[team].right[i], right);
      }
      first = ptx::mad_wide_signed(left.first, right.first, first);
      second = ptx::mad_wide_signed(left.second, right.second, second);
      extra += left.extra * right.extra;
    }
    const Signed sum{reduce(first, own_.first), reduce(second, own_.second), extra};
    LIMBENCH_ASSERT(within(sum.first, kShape.xi()) &&
                    within(sum.second, kShape.reduced_product(1)));
    return sum;
  }

  // Bajard's extension of the quotient, and with it the reduction in the second base.
  LIMBENCH_DEVICE void extend_to_second(const Digits& xi, Signed& z) const {
    i64 sum = ptx::mad_wide_signed(z.second, own_.t, 0);
    z.extra *= extra_.a_inverse;
#pragma unroll
    for (int j = 0; j < kCount; ++j) {
      sum = ptx::mad_wide_signed(xi[j], own_.to_second[j], sum);
      z.extra += xi[j] * extra_.to_extra[j];
    }
    z.second = reduce(sum, own_.second);
    LIMBENCH_ASSERT(within(z.second, 1));
  }

  LIMBENCH_DEVICE void extend_to_first(const Digits& xi, Signed& z) const {
    i64 sum = 0;
#pragma unroll
    for (int j = 0; j < kCount; ++j) sum = ptx::mad_wide_signed(xi[j], own_.to_first[j], sum);
    const i32 alpha = kShenoy ? shenoy_alpha(xi, z.extra) : kawamura_alpha(xi);
    LIMBENCH_ASSERT(-kCount - 1 <= alpha && alpha <= kCount + 1);
    z.first = reduce(ptx::mad_wide_signed(alpha, own_.correction, sum), own_.first);
    LIMBENCH_ASSERT(within(z.first, kShape.first_residue()));
  }

  LIMBENCH_DEVICE i32 shenoy_alpha(const Digits& xi, u32 extra) const {
    u32 alpha = 0 - extra * extra_.b_inverse;
#pragma unroll
    for (int j = 0; j < kCount; ++j) alpha += xi[j] * extra_.to_alpha[j];
    return static_cast<i32>(alpha);
  }

  // The sum of xi_j / m_j is alpha + z / B, and |z| < B / 16. Dividing by the unit for m_j errs by
  // under 1/16 too, so alpha is the nearest integer. Digits are added by threes, which fit a word.
  LIMBENCH_DEVICE static i32 kawamura_alpha(const Digits& xi) {
    constexpr int kDropped = 8, kPoint = kShape.channel_bits - kDropped;
    i32 sum = 1 << (kPoint - 1);
#pragma unroll
    for (int j = 0; j < kCount; j += 3) {
      i32 part = 0;
#pragma unroll
      for (int i = j; i < std::min(j + 3, +kCount); ++i) part += xi[i];
      sum += part >> kDropped;
    }
    LIMBENCH_ASSERT((sum >> (kPoint - 3) & 7) == 3 || (sum >> (kPoint - 3) & 7) == 4);
    return sum >> kPoint;
  }

  int channel_, team_;
  LaneConstants<kCount> own_;
  const ExtraConstants<kCount>& extra_;
};

}  // namespace limbench::ladder
