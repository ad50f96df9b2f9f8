// Type II for today's GPUs: a warp for each point, and no barrier.
//
// A step still has three sets of products with a reduction after each. But a reduction takes a
// whole sum of products, so there are twelve where Table 4 has eighteen, in sets of 6, 3 and 3
// that keep three teams busy. With S = X_P Z_Q + X_Q Z_P, C = X_P X_Q and D = Z_P Z_Q:
//
//   Z_(P+Q) = S^2 - 4CD          X_(P+Q) = 2S (C - 3D) + 4b D^2 - x_G Z_(P+Q)
//   X_2P = (X^2 + 3Z^2)^2 - 8b X Z^3     Z_2P = 4XZ (X^2 - 3Z^2) + 4b Z^4
//
// This is the additive form of the sum, which unlike equation 2 is right for x_G = 0.
#pragma once

#include "warp_arithmetic.cuh"
#include "work.cuh"

namespace limbench::ladder {

template <class Config, rns::Exact kExtension, int PerBlock>
struct WarpLadderKernel : LadderTraits<kWarpThreads, PerBlock> {
  // That of X_2P, the heaviest sum: (1 + 3)^2 + 2.
  static constexpr int kWeight = 18;
  static constexpr auto kShape = rns::SignedShape::serving(Config::kBits, kWeight);
  static constexpr int N = Config::kWords;
  static constexpr int kChannels = kShape.channels;
  static constexpr bool kMontgomery = true;
  static constexpr bool kTakesZeroX = true;
  using Arithmetic = WarpArithmetic<kShape, kExtension>;
  using Parameters = WarpConstants<kChannels>;

  static rns::Bases<kChannels> bases_for(const Limbs<N>& p) {
    return rns::signed_bases_for<kShape>(p);
  }

  Parameters parameters;
  Work<N, kChannels> work;

  LIMBENCH_DEVICE void operator()() const {
    const u64 item = ptx::thread_in_grid() / kWarpThreads;
    if (item >= work.items) return;
    const Arithmetic in(parameters);
    const Start<N>& start = work.starts[item];
    const Signed x_g = in.load(start.x), one = in.load(work.one);
    // A product by one brings 4b within an element's bounds.
    const Signed b4 = in.multiply(4 * in.load(work.b) * one)[0];

    const auto step = [&](const Point<Signed>& chosen, const Rung<Signed>& rung) -> Rung<Signed> {
      const auto& [x, z] = chosen;
      const auto& [p, q] = rung;
      const auto [s, c, d, xx, zz, xz] =
          in.multiply(p.x * q.z + q.x * p.z, p.x * q.x, p.z * q.z, x * x, z * z, x * z);
      const auto [sum_z, b4d, b4zz] = in.multiply(s * s + -4 * c * d, b4 * d, b4 * zz);
      const Signed plus = xx + 3 * zz, minus = xx - 3 * zz;
      const auto [doubled_x, doubled_z, sum_x] =
          in.multiply(plus * plus + -2 * xz * b4zz,  //
                      4 * xz * minus + zz * b4zz,    //
                      2 * s * (c - 3 * d) + d * b4d + -x_g * sum_z);
      return {{doubled_x, doubled_z}, {sum_x, sum_z}};
    };
    const auto rung = climb(start.scalar.limb, work.scalar_bits, Signed{}, one, x_g, step);
    if (in.lane() < kChannels) {
      work.ends[item].write(in.lane(), rung, [&](const Signed& x) { return in.xi(x); });
    }
  }
};

}  // namespace limbench::ladder
