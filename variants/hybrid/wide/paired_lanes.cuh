// Montgomery multiplication on the FP64 pipe in two lanes, with two limb products in one.
//
// Source:          ours; docs/hybrid-wide.md explains it. blocks.cuh has the method.
// Representation:  dpf's, with K limbs in each of two lanes. R >= 16p.
// Ranges:          takes and returns [0, 3p).
// Cost:            4K^2 + 8K - 4 limb products, to multiply or to square, where `dpf` has 8K^2
//                  and 6K^2 + 2K. A product has 4(K - 1)(2K - 2) differences of limbs, and a
//                  square 4(K - 1)(K - 2).
// Deviations:      none. R^2 and `load` are dpf's own.
// Timing:          dpf's.
#pragma once

#include "blocks.cuh"
#include "fp64.cuh"

namespace limbench::hybrid::wide {

template <int Words>
class PairedLanesField : public dpf::Field<DpfConfig<Words>> {
  using Dpf = dpf::Field<DpfConfig<Words>>;

 public:
  using Element = typename Dpf::Element;
  static_assert(Dpf::kLanes == 2 && Dpf::kRadixBits >= 32 * Words + 4);

  LIMBENCH_DEVICE explicit PairedLanesField(const typename Dpf::Constants& constants)
      : PairedLanesField(Dpf(constants),
                         Element::of([&](int i) { return constants.p[Lanes<2>::index()][i]; }),
                         constants.minus_inverse) {}

  LIMBENCH_DEVICE static PairedLanesField bind(const u32* modulus) {
    const u64 minus_inverse = 0 - word_inverse(dpf::limb_at<Words>(modulus, 0));
    return {Dpf::bind(modulus), Element::template read<Words>(modulus),
            minus_inverse & dpf::kLimbMask};
  }

  // The product with 1 is below 1 + p + u, which is at most 2p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    less_p(mul(x, Element::one())).template write<Words>(words);
  }

  // Below 2p + p.
  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    Element sum = less_p(checked(a)) + less_p(less_p(checked(b)));
    sum.carry();
    return checked(sum);
  }

  // Below 2p + p too. The complement's R falls off the top.
  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    Element difference = less_p(checked(a)) + modulus_.p + less_p(less_p(checked(b))).complement();
    difference.carry();
    return checked(difference);
  }

  // Below (3p)^2 / R + 2p, which is below 3p.
  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return checked(by_blocks<false>(checked(a), checked(b), modulus_));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    return checked(by_blocks<true>(checked(a), a, modulus_));
  }

 private:
  using Modulus = LaneModulus<Element::kLimbs>;

  LIMBENCH_DEVICE PairedLanesField(const Dpf& field, const Element& p, u64 minus_inverse)
      : Dpf(field), modulus_(Modulus::of(p, minus_inverse)) {}

  // x - p, or x if that is negative.
  LIMBENCH_DEVICE Element less_p(const Element& x) const {
    Element less = x + modulus_.p.complement();
    const bool fits = less.carry() != 0;
    return Element::select(fits, less, x);
  }

  // x + 3(R - p) carries 2 if x is below 3p, and else 3.
  LIMBENCH_DEVICE const Element& checked(const Element& x) const {
    [[maybe_unused]] const Element minus_p = modulus_.p.complement();
    LIMBENCH_ASSERT((x + minus_p + minus_p + minus_p).carry() == 2);
    return x;
  }

  Modulus modulus_;
};

// The kernel finds this overload of ops::window_power by its first argument.
template <int WindowBits, int Words>
LIMBENCH_DEVICE auto window_power(const PairedLanesField<Words>& field,
                                  const typename PairedLanesField<Words>::Element& base,
                                  const ops::Exponent& exponent) {
  return scanned_power<WindowBits>(field, base, exponent);
}

}  // namespace limbench::hybrid::wide
