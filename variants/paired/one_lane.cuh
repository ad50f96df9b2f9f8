// The field in one lane: its constants, conversions and sums. montgomery.cuh has its product.
//
// Elements are below 3m, where m is p shifted into [R / 32, R / 16). It also halves, which spares a
// point's doubling four sums.
#pragma once

#include <bit>

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"
#include "limbench/ptx/constant_bank.cuh"
#include "limbench/ptx/select.cuh"
#include "montgomery.cuh"

namespace limbench::paired {

template <class Config>
class OneLane {
 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLanes = 1;

 private:
  static constexpr int kSpareBits = 4;
  static constexpr int N = ceil_div(32 * kWords + kSpareBits, 52);
  static_assert(kWords >= 2);

 public:
  static constexpr int kLimbBits = ceil_div(32 * kWords + kSpareBits, N);
  static constexpr int kRadixBits = kLimbBits * N;
  using Element = Digits<N, kLimbBits>;

  // The columns of a sum are below 6B. Doubles hold those exactly if the limbs are narrow enough,
  // and then take fewer instructions than integers.
  using Term = std::conditional_t<kLimbBits <= 50, double, u64>;

  struct Constants {
    Modulus<N> modulus;
    u64 r_squared[N];
    u64 minus_p[N];       // modulo R
    Term minus_two_m[N];  // modulo R
    u64 four_m[N];        // with each limb but the top one at least B - 1
    double reciprocal;    // of a little more than the top limb of 2m
    double half[N];       // (p + 1) / 2
  };

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<kWords>& p) {
    const auto limb = [](const Limbs<kWords>& x, int i, int shift = 0) {
      return Element::template limb_of_words<kWords>(x.limb, i, shift);
    };
    const auto factor = [](u64 y) { return Factor{y * 1.0, y * kTwoTo<-kLimbBits>}; };
    const Limbs<kWords> r_squared = power_of_two(2 * kRadixBits, p), u = inverse_of_base(p);
    int fill = 0;
    while (limb(p, N - 1, fill + kSpareBits) >> (kLimbBits - 1) == 0) ++fill;

    Constants constants{};
    Modulus<N>& modulus = constants.modulus;
    for (int i = 0; i < N; ++i) {
      modulus.p[i] = factor(limb(p, i));
      modulus.u[i] = factor(limb(u, i));
      for (int j = 0; j < N; ++j) {
        modulus.difference[i][j] = static_cast<i64>(limb(u, j) - limb(u, i));
      }
      constants.r_squared[i] = limb(r_squared, i);
      constants.minus_p[i] = Element::kMask - limb(p, i) + (i == 0);
      constants.minus_two_m[i] = Element::kMask - limb(p, i, fill + 1) + (i == 0);
      constants.four_m[i] = limb(p, i, fill + 2) + (i < N - 1 ? Element::kBase : 0) - (i > 0);
      constants.half[i] = limb(p, i, -1) + (i == 0);
    }
    modulus.minus_inverse = (0 - word_inverse(limb(p, 0))) & Element::kMask;
    constants.reciprocal = 1.0 / (limb(p, N - 1, fill + 1) + 2);
    return constants;
  }

  struct Compiled {
    LIMBENCH_ANYWHERE static constexpr Constants make() { return prepare(Config::modulus()); }
  };

  LIMBENCH_DEVICE explicit OneLane(const Constants& constants) : given_(constants) {}

  // The operand is below R / 16, and R^2 mod p is below m.
  LIMBENCH_DEVICE Element load(const u32* words) const {
    return checked(convert(limbs_of(words), r_squared(), constants().modulus));
  }

  // The product with 1 is below 2p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const Element one = Element::of([](int i) { return i == 0; });
    subtract_once(convert(checked(x), one, constants().modulus)).template write<kWords>(words);
  }

  // Plain operands are below R / 16. So the first product is below 2.07p, and the second 2.13p.
  LIMBENCH_DEVICE void mul_words(u32* product, const u32* a, const u32* b) const {
    const Element raised = Method::mul(limbs_of(b), r_squared(), constants().modulus);
    const Element value = Method::mul(limbs_of(a), raised, constants().modulus);
    subtract_once(subtract_once(value)).template write<kWords>(product);
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    return shrunk(
        [&](int i) { return std::bit_cast<Term>(checked(a).limb[i] + checked(b).limb[i]); });
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    return shrunk([&](int i) {
      return term(checked(a)[i]) + term(constants().four_m[i]) - term(checked(b)[i]);
    });
  }

  // a / 2 rounded down, plus (p + 1) / 2 if a is odd. Each column is below 2B, and so exact.
  LIMBENCH_DEVICE Element half(const Element& a) const {
    const auto low_bit = [&](int i) { return ptx::double_of(checked(a)[i] & 1); };
    return checked(Element::carried([&](int i) {
      double column = ptx::mul_rz(a.limb[i], 0.5);
      if (i < N - 1) column = ptx::fma_rz(low_bit(i + 1), kTwoTo<kLimbBits - 1>, column);
      return ptx::bits_of(ptx::fma_rz(low_bit(0), constants().half[i], column));
    }));
  }

  // Below (3m)^2 / R + 2p, which is below 2.6m.
  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return checked(Method::mul(checked(a), checked(b), constants().modulus));
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    return checked(Method::sqr(checked(a), constants().modulus));
  }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return Element::of([&](int i) { return ptx::select(condition, a[i], b[i]); });
  }

 private:
  using Method = Montgomery<Element>;

  LIMBENCH_DEVICE const Constants& constants() const {
    if constexpr (Config::kCompileTime) {
      return ptx::in_constant_bank<Compiled>;
    } else {
      return given_;
    }
  }

  LIMBENCH_DEVICE static Element limbs_of(const u32* words) {
    return Element::of([&](int i) { return Element::template limb_of_words<kWords>(words, i); });
  }

  LIMBENCH_DEVICE Element r_squared() const {
    return Element::of([&](int i) { return constants().r_squared[i]; });
  }

  // x - p unless that is negative, for x below 3p. The difference is below R / 8, or has wrapped.
  LIMBENCH_DEVICE Element subtract_once(const Element& x) const {
    const Element less = Element::carried([&](int i) { return x[i] + constants().minus_p[i]; });
    return select(less[N - 1] >> (kLimbBits - 1) != 0, x, less);
  }

  // Inlined, a kernel's conversions overlap, and their registers leave room for fewer warps.
  LIMBENCH_OUTLINED static Element convert(Element x, Element factor, const Modulus<N>& modulus) {
    return Method::mul(x, factor, modulus);
  }

  // 1 / B mod p, by halving.
  LIMBENCH_ANYWHERE static constexpr Limbs<kWords> inverse_of_base(const Limbs<kWords>& p) {
    Limbs<kWords> x{1};
    for (int bit = 0; bit < kLimbBits; ++bit) {
      const u64 odd = x[0] & 1;
      u64 column = x[0] + odd * p[0];
      for (int i = 0; i < kWords; ++i) {
        const u32 word = column;
        column = (column >> 32) + (i + 1 < kWords ? x[i + 1] + odd * p[i + 1] : 0);
        x[i] = word >> 1 | column << 31;
      }
    }
    return x;
  }

  LIMBENCH_DEVICE static Term term(u64 limb) { return std::bit_cast<Term>(limb); }

  // A sum below 7m, in columns from 0 to 3B, less as many 2m as its top column shows: at most
  // three. Underflow truncates that quotient. The top limb of 2m has over 20 bits, so less than
  // 2.01m remains.
  template <class Function>
  LIMBENCH_DEVICE Element shrunk(const Function& column_of) const {
    const double top = std::bit_cast<double>(column_of(N - 1));
    const double quotient = ptx::mul_rz(top, constants().reciprocal);
    LIMBENCH_ASSERT(ptx::bits_of(quotient) <= 3);
    return checked(Element::carried([&](int i) {
      const Term step = constants().minus_two_m[i];
      if constexpr (std::is_same_v<Term, double>) {
        const u64 column = ptx::bits_of(ptx::fma_rz(quotient, step, column_of(i)));
        LIMBENCH_ASSERT(column >> 53 == 0);
        return column;
      } else {
        return column_of(i) + static_cast<u32>(ptx::bits_of(quotient)) * step;
      }
    }));
  }

  LIMBENCH_DEVICE const Element& checked(const Element& x) const {
    LIMBENCH_ASSERT(x[N - 1] < constants().four_m[N - 1] / 4 * 3);
    return x;
  }

  const Constants& given_;
};

}  // namespace limbench::paired
