// Montgomery multiplication with one number spread over the lanes of a warp.
//
// Source:          the layout of NVIDIA's CGBN: interleaved rows, limbs passed by shuffles, and
//                  carries resolved by ballots. None of its code.
// Representation:  N 32-bit limbs in T lanes of L = ceil(N / T), least significant first, padded
//                  with zeros, times R = 2^(32n). Here n is N rounded up to a multiple of L.
// Ranges:          takes [0, p), returns [0, p).
// Cost:            in each lane, n(2L + 1) multiplications and 3n shuffles; n(3L + 3) / 2
//                  multiplications to square.
// Deviations:      even and odd accumulators make every product one IMAD.WIDE; results are fully
//                  reduced; and the squaring is ours.
// Timing:          no branch or address depends on an operand. The addresses that `bind` reads
//                  depend on the length of the modulus.
//
// The other files, in the order to read them:
//
//   spread.cuh        sums and carries across lanes
//   accumulators.cuh  one lane's part of a row
//   montgomery.cuh    the product and the square
//   radix.cuh         R^2 for a modulus that the kernel reads
#pragma once

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"
#include "montgomery.cuh"
#include "radix.cuh"

namespace limbench::cgbn_style {

template <class Config>
class Field {
 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLanes = Config::lanes;
  static constexpr int kLimbsPerLane = ceil_div(kWords, kLanes);
  static constexpr int kDigits = ceil_div(kWords, kLimbsPerLane);
  static constexpr int kLimbBits = 32;
  static constexpr int kRadixBits = 32 * kLimbsPerLane * kDigits;

  // Up to 16 limbs fit 128 registers, and so leave room for four warps on each scheduler.
  static constexpr int kExpBlocksPerSm = kLimbsPerLane <= 16 ? 2 : 1;
  // Those warps hide each other's scans of the table, so a wider window pays early.
  static constexpr int kExpWindowBits = kWords > 32 ? 5 : 4;

  using Element = Limbs<kLimbsPerLane>;
  using Constants = MontgomeryConstants<kWords>;

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<kWords>& p) {
    return {p, power_of_two(2 * kRadixBits, p), 0 - word_inverse(p[0])};
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants)
      : Field({read(constants.p.limb), constants.minus_inverse}, read(constants.r_squared.limb)) {}

  LIMBENCH_DEVICE static Field bind(const u32* modulus) {
    const Products products{read(modulus), 0 - word_inverse(modulus[0])};
    return Field(products, radix_squared<kWords>(products, modulus));
  }

  LIMBENCH_DEVICE Element load(const u32* words) const {
    return checked(products_.mul(read(words), r_squared_));
  }

  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    Number::template write<kWords>(words, mul(x, Number::one()));
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    return checked(Number::subtract_once(Number::add(a, b), products_.p));
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    const auto [difference, negative] = Number::sub(a, b);
    return checked(Number::add(difference, select(negative, products_.p, Element{})).digit);
  }

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return checked(products_.mul(a, b));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const { return checked(products_.sqr(a)); }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return limbench::select(condition, a, b);
  }

 private:
  using Number = Spread<kLanes, kLimbsPerLane>;
  using Products = Montgomery<kLanes, kLimbsPerLane, kDigits>;

  LIMBENCH_DEVICE Field(const Products& products, const Element& r_squared)
      : products_(products), r_squared_(r_squared) {}

  LIMBENCH_DEVICE static Element read(const u32* words) {
    return Number::template read<kWords>(words);
  }

  // Every element is made through this, so operands need no check of their own.
  LIMBENCH_DEVICE Element checked(const Element& element) const {
    LIMBENCH_ASSERT(Number::less(element, products_.p));
    return element;
  }

  Products products_;
  Element r_squared_;
};

}  // namespace limbench::cgbn_style
