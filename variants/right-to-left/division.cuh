// Two quotients with one divisor, modulo a prime just below 2^256, in a time that depends on it.
//
// Source:     Bernstein and Yang 2019, from delta = 1/2, for which 590 division steps suffice.
// Lanes:      a limb to a lane. The first ten hold (f, g), and two more tens a pair (d, e) each.
// Invariant:  f a = d x and g a = e x modulo m, for the dividend a and the divisor x.
// Ranges:     limbs are never carried through. One grows by at most 2^26 + 1 in each of at most 23
//             batches, so those of a dividend may start at up to 2^29.
#pragma once

#include "limbench/modulus.cuh"
#include "limbench/ptx/accumulate.cuh"
#include "limbench/ptx/bits.cuh"
#include "number.cuh"

namespace limbench::right_to_left {

// Takes (f, g) to 2^26 times its value 26 steps on. Each row has |u| + |v| <= 2^26.
struct Transition {
  i32 u, v, q, r;
};

// zeta is -delta - 1/2. The steps depend on the low 26 bits of f and g alone.
LIMBENCH_DEVICE Transition division_steps(i32& zeta, u32 f, u32 g) {
  u32 u = 1, v = 0, q = 0, r = 1;
#pragma unroll
  for (int step = 0; step < kLimbBits; ++step) {
    const u32 odd = ptx::sign_extended<1>(g), positive = zeta >> 31;
    const u32 swap = odd & positive, factor = odd & (positive | 1);
    const auto advance = [&](u32& upper, u32& lower) {
      const u32 kept = upper ^ ((upper ^ lower) & swap);
      lower += upper * factor;
      upper = kept;
    };
    advance(f, g);
    advance(u, q);
    advance(v, r);
    zeta = (zeta ^ swap) - 1;
    g >>= 1, u <<= 1, v <<= 1;
  }
  return {static_cast<i32>(u), static_cast<i32>(v), static_cast<i32>(q), static_cast<i32>(r)};
}

// The low 26 bits, as a signed number.
LIMBENCH_DEVICE i32 centred(u32 x) { return ptx::sign_extended<kLimbBits>(x); }

// Divides the numbers in slots first and first + 1 by the one after them, which must be a
// Number::of in [1, m). The whole warp calls it.
LIMBENCH_DEVICE void divide(Slot first, Slot modulus) {
  const int lane = lane_in_warp(), group = lane / kLimbs, limb = lane % kLimbs;
  const bool top = limb == kLimbs - 1, has_dividend = group == 1 || group == 2;
  const Slot own = first + (has_dividend ? group - 1 : 2);
  const i32 m = at(modulus)[limb];
  const u32 m_inverse = word_inverse<u32>(at(modulus)[0]);
  const auto from = [](int source, i32 x) -> i32 { return ptx::shuffle(x, source, kWarpThreads); };

  // Zero may have any limbs, but each is then a multiple of 2^26 once the one below has carried.
  const auto is_zero = [&](i32 x) {
    const i32 carry = from(lane - 1, (x - centred(x)) >> kLimbBits);
    const i32 rest = (top ? x : centred(x)) + (limb == 0 ? 0 : carry);
    return ptx::ballot(group == 0 && rest != 0) == 0;
  };

  i32 upper = has_dividend ? 0 : m, lower = at(own)[limb], zeta = -1;
  u32 f = at(modulus)[0], g = at(first + 2)[0];
#pragma unroll 1
  do {
    const u32 d = from(lane - limb, upper), e = from(lane - limb, lower);
    const auto [u, v, q, r] = division_steps(zeta, f, g);
    // (a upper + b lower + k m) / 2^26, for the k that makes it exact. For f and g that is zero.
    const auto combined = [&](i32 a, i32 b) {
      const i32 k = centred((a * d + b * e) * -m_inverse);
      i64 column = kRadix / 2;
      ptx::accumulate(column, a, upper), ptx::accumulate(column, b, lower);
      ptx::accumulate(column, k, m);
      const i32 from_above = from(lane + 1, column & kLimbMask) - kRadix / 2;
      const i64 next = (column >> kLimbBits) + (top ? 0 : from_above);
      LIMBENCH_ASSERT(group > 2 || next == static_cast<i32>(next));
      return static_cast<i32>(next);
    };
    const i32 next_upper = combined(u, v);
    lower = combined(q, r), upper = next_upper;
    f = from(0, upper), g = from(0, lower);
  } while ((g & kLimbMask) != 0 || !is_zero(lower));

  ptx::sync_warp();
  if (has_dividend) at(own).set(limb, f & 2 ? -upper : upper);  // f is now 1 or -1
  ptx::sync_warp();
}

}  // namespace limbench::right_to_left
