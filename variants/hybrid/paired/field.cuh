#pragma once

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"
#include "montgomery.cuh"

namespace limbench::hybrid::paired {

template <int Words, int Flags>
class Field {
  static constexpr int kSpareBits = 4;
  static constexpr int N = ceil_div(32 * Words + kSpareBits, 52);
  static constexpr int kFewestBits = ceil_div(32 * Words + kSpareBits, N);

 public:
  static constexpr int kWords = Words;
  static constexpr int kLanes = 1;
  static constexpr int kLimbBits = kFewestBits <= 50 ? kFewestBits : 52;
  static constexpr int kRadixBits = kLimbBits * N;
  using Element = Digits<N, kLimbBits>;

  struct Constants {
    Modulus<N> modulus;
    u64 p[N], four_p[N], r_squared[N];
  };

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<Words>& p) {
    const Limbs<Words> r_squared = power_of_two(2 * kRadixBits, p), inverse = inverse_of_base(p);
    const auto limb = [](const Limbs<Words>& x, int i, int shift = 0) {
      return Element::template limb_of_words<Words>(x.limb, i, shift);
    };
    Constants constants{};
    Modulus<N>& modulus = constants.modulus;
    for (int i = 0; i < N; ++i) {
      constants.p[i] = limb(p, i);
      constants.four_p[i] = limb(p, i, 2);
      constants.r_squared[i] = limb(r_squared, i);
      modulus.fraction[i] = limb(p, i) * kTwoTo<-kLimbBits>;
      modulus.inverse_fraction[i] = limb(inverse, i) * kTwoTo<-kLimbBits>;
      for (int j = 0; j < N; ++j) {
        modulus.difference[i][j] = static_cast<i64>(limb(inverse, j) - limb(inverse, i));
      }
    }
    modulus.minus_inverse = (0 - word_inverse(limb(p, 0))) & Element::kMask;
    return constants;
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants) : constants_(constants) {}

  LIMBENCH_DEVICE Element load(const u32* words) const {
    return product(Element::of([&](int i) { return Element::template limb_of_words<Words>(words, i); }),
                   Element::of([&](int i) { return constants_.r_squared[i]; }));
  }

  // The product with 1 is below 2p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const Element value = product(checked(x), Element::of([](int i) { return i == 0; }));
    const Element less_p = less(value, constants_.p);
    select(less_p.negative(), value, less_p).template write<Words>(words);
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    return lifted([&](int i) { return checked(a)[i] + checked(b)[i] - constants_.four_p[i]; });
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    return lifted([&](int i) { return checked(a)[i] - checked(b)[i]; });
  }

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return product(checked(a), checked(b));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    return checked(Method::sqr(checked(a), constants_.modulus));
  }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return Element::of([&](int i) { return condition ? a[i] : b[i]; });
  }

 private:
  using Method = Montgomery<Element, Flags>;

  // 1 / B mod p, by halving.
  LIMBENCH_ANYWHERE static constexpr Limbs<Words> inverse_of_base(const Limbs<Words>& p) {
    Limbs<Words> x{1};
    for (int bit = 0; bit < kLimbBits; ++bit) {
      const u64 odd = x[0] & 1;
      u64 column = x[0] + odd * p[0];
      for (int i = 0; i < Words; ++i) {
        const u32 word = column;
        column = (column >> 32) + (i + 1 < Words ? x[i + 1] + odd * p[i + 1] : 0);
        x[i] = word >> 1 | column << 31;
      }
    }
    return x;
  }

  LIMBENCH_DEVICE Element product(const Element& a, const Element& b) const {
    return checked(Method::mul(a, b, constants_.modulus));
  }

  LIMBENCH_DEVICE static Element less(const Element& x, const u64 (&y)[N]) {
    return Element::carried([&](int i) { return x[i] - y[i]; });
  }

  // A sum of columns in [-4p, 4p), modulo 4p. One pass finds its sign, and a second its limbs.
  template <class Function>
  LIMBENCH_DEVICE Element lifted(const Function& column_of) const {
    const bool negative = Element::carried(column_of).negative();
    return checked(
        Element::carried([&](int i) { return column_of(i) + (negative ? constants_.four_p[i] : 0); }));
  }

  LIMBENCH_DEVICE const Element& checked(const Element& x) const {
    LIMBENCH_ASSERT(!x.negative() && less(x, constants_.four_p).negative());
    return x;
  }

  const Constants& constants_;
};

}  // namespace limbench::hybrid::paired
