// The constants of the tuned ladder's channels.
//
// With R = 2^32, a channel's reduction divides by R, and every constant makes up for that. The
// first base keeps x g, where g^2 = +-r R and r is Table 5's constant. So a reduced product is
// already +-xi, with no second product by r, and the sign goes into the extension's matrix.
#pragma once

#include "limbench/rns/constants.hpp"
#include "limbench/rns/signed_bases.hpp"

namespace limbench::ladder {

struct SignedChannel {
  i32 m;
  u32 minus_inverse;  // -1 / m mod R
  i32 entry;          // the channel's scale, times R^(N + 1)
};

// One lane's channel in each base. All constants are centred.
template <int Count>
struct LaneConstants {
  SignedChannel first, second;
  i32 to_second[Count];  // +-A_j s t R
  i32 t;                 // t R^2
  i32 to_first[Count];   // B_j g R
  i32 correction;        // -B g R, which alpha multiplies
};

// Shenoy's channel is 2^32, and every lane keeps it.
template <int Count>
struct ExtraConstants {
  u32 a_inverse, b_inverse;
  u32 to_extra[Count];  // +-A_j p / A
  u32 to_alpha[Count];  // B_j / B
};

template <int Count>
struct WarpConstants {
  LaneConstants<Count> lane[Count];
  ExtraConstants<Count> extra;

  template <int N>
  static WarpConstants of(const rns::Bases<Count>& bases, const Limbs<N>& p) {
    u32 root[Count];
    bool negative[Count];
    for (int i = 0; i < Count; ++i) {
      const auto first = rns::FirstChannel::of(bases, p, i);
      const u32 square = times_radix(first.r, 1, first.modulus);
      root[i] = rns::root_up_to_sign(square, first.modulus);
      negative[i] = rns::mul_mod(root[i], root[i], first.modulus) != square;
    }
    const auto signed_cofactor = [&](int j, u64 m) {
      const u32 cofactor = bases.first.cofactor_mod(j, m);
      return negative[j] ? rns::negate_mod(cofactor, m) : cofactor;
    };

    WarpConstants made;
    const auto extra = rns::ExtraChannel::of(bases, p);
    made.extra.a_inverse = extra.a_inverse;
    made.extra.b_inverse = extra.b_inverse;
    for (int i = 0; i < Count; ++i) {
      const auto first = rns::FirstChannel::of(bases, p, i);
      const auto second = rns::SecondChannel::of(bases, p, i);
      const u32 m = first.modulus, m2 = second.modulus, st = rns::mul_mod(second.s, second.t, m2);
      LaneConstants<Count>& lane = made.lane[i];
      lane.first = channel(m, root[i], N);
      lane.second = channel(m2, second.cofactor_inverse, N);
      lane.t = rns::centred(times_radix(second.t, 2, m2), m2);
      lane.correction = factor(first.minus_b, root[i], m);
      for (int j = 0; j < Count; ++j) {
        lane.to_second[j] = factor(signed_cofactor(j, m2), st, m2);
        lane.to_first[j] = factor(bases.second.cofactor_mod(j, m), root[i], m);
      }
      made.extra.to_extra[i] = signed_cofactor(i, rns::kWordModulus) * extra.p * extra.a_inverse;
      made.extra.to_alpha[i] = bases.second.cofactor_mod(i, rns::kWordModulus) * extra.b_inverse;
    }
    return made;
  }

 private:
  static u32 times_radix(u32 x, int power, u32 m) {
    for (; power > 0; --power) x = (u64{x} << 32) % m;
    return x;
  }

  // What multiplies by x y in a sum that is then reduced.
  static i32 factor(u32 x, u32 y, u32 m) {
    return rns::centred(times_radix(rns::mul_mod(x, y, m), 1, m), m);
  }

  static SignedChannel channel(u32 m, u32 scale, int words) {
    return {static_cast<i32>(m), 0 - rns::inverse_mod(m, rns::kWordModulus),
            rns::centred(times_radix(scale, words + 1, m), m)};
  }
};

}  // namespace limbench::ladder
