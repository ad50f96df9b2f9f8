// The kernel after the ladder: from residues to integers, and from two x to the affine (x, y).
//
// Source:      Antão, Bajard and Sousa 2012, equations 3 and 5.
// Deviations:  equation 3 loses its leading minus, and its three divisions share one inversion.
#pragma once

#include "cios/field.cuh"
#include "limbench/rns/bases.hpp"
#include "prepare.cuh"

namespace limbench::ladder {

// Equation 5 modulo p: the sum of xi_i B_i, less alpha B. A projective point may have any factor,
// so each term is followed by a word of Montgomery's reduction, which its constant makes up for.
template <int N, int Count>
struct Remainders {
  static constexpr int kFractionBits = 48;

  Limbs<N> term[Count + 1];
  u64 reciprocal[Count];

  static Remainders of(const rns::Base<Count>& base, const Limbs<N>& p) {
    Remainders made;
    for (int i = 0; i <= Count; ++i) {
      Limbs<N> cofactor{1};
      for (int j = 0; j < Count; ++j) {
        if (j != i) cofactor = rns::times_mod(cofactor, base.modulus[j], p);
      }
      made.term[i] = shifted_mod(i < Count ? cofactor : negated_mod(cofactor, p), Count - i, p);
      if (i < Count) made.reciprocal[i] = (u64{1} << kFractionBits) / base.modulus[i];
    }
    return made;
  }

  // The sum of xi_i / m_i is alpha plus the value over B, and a ladder's values are within B / 4
  // of zero. So alpha is the nearest integer.
  LIMBENCH_DEVICE auto combine(const End<Count>& end, const MontgomeryConstants<N>& field) const {
    constexpr int kValues = End<Count>::kCoordinates;
    constexpr u64 kHalf = u64{1} << (kFractionBits - 1);
    Limbs<N + 1> sums[kValues]{};
    u64 fractions[kValues]{};
#pragma unroll 1
    for (int i = 0; i <= Count; ++i) {
#pragma unroll
      for (int k = 0; k < kValues; ++k) {
        const u32 digit = i < Count ? end.xi[k][i] : (fractions[k] + kHalf) >> kFractionBits;
        if (i < Count) fractions[k] += digit * reciprocal[i];
        cios::multiply_and_reduce(sums[k], term[i], digit, field);
      }
    }
    std::array<Limbs<N>, kValues> values;
#pragma unroll
    for (int k = 0; k < kValues; ++k) {
      LIMBENCH_ASSERT((fractions[k] + kHalf / 2) % (2 * kHalf) < kHalf);
      values[k] = subtract_once(sums[k].template slice<N>(), sums[k][N], field.p);
    }
    return values;
  }
};

template <int N, int Count>
struct RecoverKernel : KernelTraits<1> {
  using Element = Limbs<N>;

  Operation operation;
  Curve<N> curve;
  Remainders<N, Count> remainders;
  const Start<N>* starts;
  const End<Count>* ends;
  Batch batch;

  LIMBENCH_DEVICE void operator()() const {
    const Item<1> item(batch);
    if (item.absent()) return;
    const PlainField<N> field(curve.field);
    const Start<N> start = starts[ptx::thread_in_grid()];
    const auto [xp, zp, xq, zq] = remainders.combine(ends[ptx::thread_in_grid()], curve.field);

    const bool wants_y = operation != Operation::ecdh;
    Projective result{xp, {}, zp};
    if (wants_y) result = with_y(field, start, {xp, zp}, {xq, zq});

    // The plain inverse of a value in the field's form lacks its radix twice. So a product by it
    // is plain once it has been loaded.
    Inverter<N>::invert(result.z, curve.field.p);
    const Element inverse = field.load(result.z.limb);
    field.mul(result.x, inverse).write(item.output(0));
    if (wants_y) field.mul(result.y, inverse).write(item.output(1));
    const bool vanished = (start.status == LIMBENCH_ITEM_OK) & is_zero(zp);
    item.finish(vanished ? LIMBENCH_ITEM_INFINITY : start.status);
  }

 private:
  struct Projective {
    Element x, y, z;
  };

  // y_P = (2b + (x_G x_P - 3)(x_G + x_P) - x_Q (x_G - x_P)^2) / 2 y_G, over Z_P^2 Z_Q. Where
  // Q = P + G is at infinity that fails, and P is -G.
  LIMBENCH_DEVICE Projective with_y(const PlainField<N>& field, const Start<N>& start,
                                    const Point<Element>& p, const Point<Element>& q) const {
    const auto twice = [&](const Element& x) { return field.add(x, x); };
    const Element gz = field.mul(start.base_x, p.z), zz = field.mul(p.z, q.z);
    const Element cross = field.sub(field.mul(start.base_x, p.x), field.add(twice(p.z), p.z));
    const Element inner =
        field.add(field.mul(twice(curve.b), field.sqr(p.z)), field.mul(cross, field.add(gz, p.x)));
    const Element y =
        field.sub(field.mul(q.z, inner), field.mul(q.x, field.sqr(field.sub(gz, p.x))));
    const Element scale = field.mul(twice(start.base_y), zz);

    // For -G, x_P is right as it is.
    const bool opposite = is_zero(q.z);
    return {select(opposite, p.x, field.mul(p.x, scale)),
            select(opposite, field.sub({}, field.mul(start.base_y, p.z)), y),
            select(opposite, p.z, field.mul(p.z, scale))};
  }
};

}  // namespace limbench::ladder
