// The host's side of shared.cl: the same structs, all of them made of words, and their values.
#pragma once

#include <bit>
#include <cstdint>

#include "cios/field.cuh"
#include "ladder-type2/constants.hpp"
#include "limbench/curves/request.hpp"
#include "limbench/inverse.cuh"

namespace limbench::ladder_opencl {

struct Channel {
  u32 first, second, r, s, t, correction, cofactor_inverse;
};

template <int N, int Count>
struct Constants {
  MontgomeryConstants<N> field, order;
  Limbs<N> gx, gy, half_order;
  Limbs<N> radix, b_times_radix;
  Limbs<N> three, b;
  Limbs<N> doubled_x, doubled_y;
  u32 scalar_bits, kawamura_bits, kawamura_offset;
  Channel channel[Count + 1];

  static Constants of(const CurveNumbers<N>& curve, const rns::Bases<Count>& bases) {
    Constants made{MontgomeryConstants<N>::of(curve.p), MontgomeryConstants<N>::of(curve.n),
                   curve.gx, curve.gy};
    made.radix = bases.first.times_product_mod(Limbs<N>{1}, curve.p);
    made.b_times_radix = bases.first.times_product_mod(curve.b, curve.p);
    made.set_field_values(curve);

    const Limbs<N + 1> n = curve.n.template slice<N + 1>();
    for (int i = 0; i < N; ++i) {
      made.half_order[i] = n[i] >> 1 | n[i + 1] << 31;
      if (n[i] != 0) made.scalar_bits = 32 * i + std::bit_width(n[i]);
    }
    made.half_order = add_cc(made.half_order, Limbs<N>{1});

    made.kawamura_bits = bases.kawamura.bits;
    made.kawamura_offset = bases.kawamura.offset;
    const auto in_cuda = ladder::Constants<Count>::of(bases, curve.p);
    for (int i = 0; i <= Count; ++i) {
      const auto& own = in_cuda.thread[i];
      made.channel[i] = {own.first,      own.second,          own.r, own.s, own.t,
                         own.correction, own.cofactor_inverse};
    }
    return made;
  }

 private:
  // The tangent at (0, y) has the slope -3 / 2y, and y^2 = b. So twice that point has x = 9 / 4b,
  // and its y is (3x / 2b - 1) y.
  void set_field_values(const CurveNumbers<N>& curve) {
    const PositionalField<N, cios::Method> in(field);
    three = from_word(in, 3);
    require(in.add(three, in.load(curve.a.limb)) == Limbs<N>{},
            "the ladder's schedule needs a curve with a = -3");
    b = in.load(curve.b.limb);
    Limbs<N> over_2b = in.add(b, b);
    invert(in, over_2b, curve.p);
    const Limbs<N> ratio = in.mul(three, over_2b);
    doubled_x = in.mul(in.sqr(ratio), b);
    doubled_y = in.sub(in.mul(ratio, doubled_x), from_word(in, 1));
  }
};

template <int N>
struct Start {
  Limbs<N> scalar, x, base_x, base_y;
  u32 status;
};

template <int Count>
struct End {
  std::uint16_t xi[4][Count];
};

}  // namespace limbench::ladder_opencl
