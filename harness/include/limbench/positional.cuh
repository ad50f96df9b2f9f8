// Ready-made fields for methods that keep N 32-bit limbs in one thread, always in [0, p). The
// variant supplies only what sets it apart: how to multiply.
#pragma once

#include <bit>

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"

namespace limbench {

// A Method has
//
//   kMontgomery           whether its products carry a factor 1 / R, for R = 2^(32N)
//   mul(a, b, constants)  in [0, p), for any a and for b < p
//   sqr(a, constants)     in [0, p), for a < p
//
// and, if it has a separate product, wide_mul(a, b) and wide_sqr(a). With kMontgomery the field
// also binds on the device.
template <int N, class Method>
class PositionalField : public Method {
 public:
  using Element = Limbs<N>;
  using Constants = MontgomeryConstants<N>;
  static constexpr int kWords = N;
  static constexpr int kLanes = 1;
  static constexpr int kLimbBits = 32;
  static constexpr int kRadixBits = Method::kMontgomery ? 32 * N : 0;

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<N>& p) {
    return Constants::of(p);
  }

  LIMBENCH_DEVICE explicit PositionalField(const Constants& constants) : constants_(constants) {}

  // Takes about log2(64N) + 2 products and 33 doublings, whatever the modulus.
  LIMBENCH_DEVICE static PositionalField bind(const u32* modulus)
    requires Method::kMontgomery
  {
    // The powers of two below p depend on its length. So work modulo a multiple that fills the top
    // limb, and let one last product by 1 take R^3 from there to R^2 mod p.
    PositionalField field = without_load(Element::read(modulus));
    const Element r_cubed = without_load(filled(field.constants_.p)).r_cubed();
    field.constants_.r_squared = Method::mul(r_cubed, Element{1}, field.constants_);
    return field;
  }

  LIMBENCH_DEVICE Element load(const u32* words) const {
    const Element factor = Method::kMontgomery ? constants_.r_squared : Element{1};
    return checked(Method::mul(Element::read(words), factor, constants_));
  }

  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    (Method::kMontgomery ? mul(x, Element{1}) : checked(x)).write(words);
  }

  LIMBENCH_DEVICE void mul_words(u32* product, const u32* a, const u32* b) const {
    checked(Method::mul(Element::read(a), load(b), constants_)).write(product);
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    const Element sum = add_cc(checked(a), checked(b));
    return subtract_once(sum, ptx::addc(0, 0), constants_.p);
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    const Element difference = sub_cc(checked(a), checked(b));
    const bool negative = ptx::subc(0, 0) != 0;
    return select(negative, add_cc(difference, constants_.p), difference);
  }

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return checked(Method::mul(checked(a), checked(b), constants_));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    return checked(Method::sqr(checked(a), constants_));
  }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return limbench::select(condition, a, b);
  }

 private:
  // A field that lacks R^2, which only `load` needs.
  LIMBENCH_DEVICE static PositionalField without_load(const Limbs<N>& p) {
    return PositionalField({p, {}, 0 - word_inverse(p[0])});
  }

  // An odd multiple of p whose top limb is not zero: p (2^32 - 1)^k, for the least such k.
  LIMBENCH_DEVICE static Limbs<N> filled(Limbs<N> p) {
#pragma unroll 1
    for (int step = 1; step < N; ++step) {
      Limbs<N> shifted{};
#pragma unroll
      for (int i = 1; i < N; ++i) shifted[i] = p[i - 1];
      p = select(p[N - 1] == 0, sub_cc(shifted, p), p);
    }
    LIMBENCH_ASSERT(p[N - 1] != 0);
    return p;
  }

  // R^3 mod p, for a p whose top limb is not zero. That is the internal form of 2^(64N).
  LIMBENCH_DEVICE Element r_cubed() const {
    constexpr unsigned kExponent = 64 * N;
    constexpr int kTopBit = std::bit_width(kExponent) - 1;
    Element power{};
    power[N - 1] = 1;
    // From R / 2^32 to 2R, the internal form of 2.
#pragma unroll 1
    for (int step = 0; step < 33; ++step) power = add(power, power);
#pragma unroll 1
    for (int bit = kTopBit - 1; bit >= 0; --bit) {
      power = sqr(power);
      if (kExponent >> bit & 1) power = add(power, power);
    }
    return power;
  }

  LIMBENCH_DEVICE const Element& checked(const Element& element) const {
    LIMBENCH_ASSERT(element < constants_.p);
    return element;
  }

  Constants constants_;
};

// The Method that reduces a whole product. Product has wide_mul and wide_sqr. Reduction has
// kMontgomery, and reduce(product, constants), which takes [0, pR) to [0, p).
template <class Product, class Reduction>
struct Separated : Product {
  static constexpr bool kMontgomery = Reduction::kMontgomery;

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> mul(const Limbs<N>& a, const Limbs<N>& b,
                                      const MontgomeryConstants<N>& constants) {
    return Reduction::reduce(Product::wide_mul(a, b), constants);
  }

  template <int N>
  LIMBENCH_DEVICE static Limbs<N> sqr(const Limbs<N>& a, const MontgomeryConstants<N>& constants) {
    return Reduction::reduce(Product::wide_sqr(a), constants);
  }
};

}  // namespace limbench
