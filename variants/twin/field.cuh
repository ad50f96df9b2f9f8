// Montgomery multiplication on the FP64 pipe and the integer multiplier at once.
//
// Source:          ours. See column.cuh for the method.
// Representation:  n <= 8 signed limbs of 37 bits, each as a double and as a word, times
//                  R = 2^(37n) >= 256p.
// Ranges:          takes and returns values of at most R / 256 in size, in limbs of at most
//                  2^36 + 2^32. Loose sums are larger by their weight.
// Cost:            2n^2 limb products, and n(3n + 1) / 2 to square. Each is a DFMA and a 32-bit
//                  IMAD, which issue side by side. A column costs about nine instructions more.
// Deviations:      none.
// Timing:          no branch or address depends on an operand. `bind` branches on the modulus.
#pragma once

#include <algorithm>
#include <cmath>

#include "column.cuh"
#include "limbench/balanced.cuh"
#include "limbench/field.cuh"
#include "limbench/modulus.cuh"

namespace limbench::twin {

template <class Config>
class Field {
 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLanes = 1;
  static constexpr int kLimbBits = twin::kLimbBits;
  static constexpr int kMaxWeight = 12;

 private:
  static constexpr int kSpareBits = 8;
  static constexpr int N = ceil_div(32 * kWords + kSpareBits, kLimbBits);
  using Digits = Balanced<kLimbBits>;

  // The longest column is read after n products, n - 1 of the reduction's, and a carry.
  static_assert(2 * N <= Column::kMaxTerms);
  static_assert(N * (kMaxWeight * Column::kMaxRemainder * Column::kMaxRemainder +
                     kBase * kBase / 4) +
                    Column::kMaxSum / kBase <
                Column::kMaxSum);

 public:
  static constexpr int kRadixBits = kLimbBits * N;

  struct Element {
    double whole[N];
    u32 residue[N];

    LIMBENCH_ANYWHERE constexpr Limb operator[](int i) const { return {whole[i], residue[i]}; }

    template <class Function>
    LIMBENCH_ANYWHERE static constexpr Element of(const Function& limb_of) {
      Element x{};
#pragma unroll
      for (int i = 0; i < N; ++i) {
        const Limb limb = limb_of(i);
        x.whole[i] = limb.whole;
        x.residue[i] = limb.residue;
      }
      return x;
    }
  };

  struct Constants {
    Element p, r_squared;
    Element filled;     // p times the power of two that brings it into [R / 512, R / 256)
    double reciprocal;  // of its top limb
    u64 minus_inverse;  // -1 / p modulo the base
    Limbs<kWords> words;
  };

  LIMBENCH_ANYWHERE static constexpr Constants prepare(const Limbs<kWords>& p) {
    const auto element = [](const Digits::Number<N>& digits) {
      return Element::of([&](int i) { return Limb::of(digits[i]); });
    };
    const Element filled = element(Digits::widened<N>(p, kRadixBits - kSpareBits));
    return {element(Digits::digits_of<N>(p)),
            element(Digits::digits_of<N>(power_of_two(2 * kRadixBits, p))),
            filled,
            1 / filled.whole[N - 1],
            0 - word_inverse<u64>(Digits::bits_at<kWords>(p.limb, 0)),
            p};
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants) : constants_(constants) {}

  // Its time depends on the modulus.
  LIMBENCH_DEVICE static Field bind(const u32* modulus) {
    return Field(prepare(Limbs<kWords>::read(modulus)));
  }

  // Unsigned digits make a loose value of weight 2.
  LIMBENCH_DEVICE Element load(const u32* words) const {
    const auto digit = [&](int i) {
      return Limb::of(Digits::bits_at<kWords>(words, kLimbBits * i));
    };
    return mul(Element::of(digit), constants_.r_squared);
  }

  // The product with 1 is within 1 / 256 + 0.51 p, which is below p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const Element value = mul(x, Element::of([](int i) { return Limb::of(i == 0); }));
    const auto digit = [&](int i) { return static_cast<i64>(value.whole[i]); };
    Digits::canonical<N>(constants_.words, digit).write(words);
  }

  LIMBENCH_DEVICE static Element loose_add(const Element& a, const Element& b) {
    return Element::of(
        [&](int i) { return Limb{a.whole[i] + b.whole[i], a.residue[i] + b.residue[i]}; });
  }

  LIMBENCH_DEVICE static Element loose_sub(const Element& a, const Element& b) {
    return Element::of(
        [&](int i) { return Limb{a.whole[i] - b.whole[i], a.residue[i] - b.residue[i]}; });
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    return shrink(loose_add(a, b));
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    return shrink(loose_sub(a, b));
  }

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    LIMBENCH_ASSERT(weight(a) * weight(b) <= kMaxWeight);
    return by_rows([&](Column* row, int i) {
#pragma unroll
      for (int j = 0; j < N; ++j) row[j].add(a[i], b[j]);
    });
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    LIMBENCH_ASSERT(weight(a) * weight(a) <= kMaxWeight);
    const Element twice = loose_add(a, a);
    return by_rows([&](Column* row, int i) {
#pragma unroll
      for (int j = 0; j < N; ++j) {
        if (j >= i) row[j].add(j == i ? a[i] : twice[i], a[j]);
      }
    });
  }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return Element::of([&](int i) { return condition ? a[i] : b[i]; });
  }

 private:
  // (a b + q p) / R with q within 0.51 R. That is within (12 / 256 + 0.51) R / 256, so the last
  // carry, which is the top limb, fits a word.
  template <class AddRow>
  LIMBENCH_DEVICE Element by_rows(const AddRow& add_row) const {
    Column column[2 * N - 1]{Column(false)};
#pragma unroll
    for (int i = 0; i < N; ++i) {
      add_row(column + i, i);
      const Limb q = column[i].times(constants_.minus_inverse);
#pragma unroll
      for (int j = 0; j < N; ++j) column[i + j].add(q, constants_.p[j]);
      // The column is now a multiple of the base, which its double finds with room to spare.
      column[i + 1].take_carry(column[i]);
    }
    return checked(Element::of([&](int i) {
      if (i == N - 1) {
        const i32 top = column[2 * N - 2].carry();
        return Limb{static_cast<double>(top), static_cast<u32>(top)};
      }
      if (i > 0) column[N + i].take_carry(column[N + i - 1]);
      return column[N + i].remainder();
    }));
  }

  // Subtracts the nearest multiple of the filled modulus, as the top limbs tell it, and carries.
  LIMBENCH_DEVICE Element shrink(const Element& sum) const {
    LIMBENCH_ASSERT(weight(sum) <= kMaxWeight);
    const double offset = kIntegerOffset - sum.whole[N - 1] * constants_.reciprocal;
    const Limb minus_quotient{offset - kIntegerOffset, static_cast<u32>(ptx::bits_of(offset))};
    Column column[N]{Column(false)};
    return checked(Element::of([&](int i) {
      column[i].add(sum[i], Limb::of(1));
      column[i].add(minus_quotient, constants_.filled[i]);
      if (i > 0) column[i].take_carry(column[i - 1]);
      return column[i].remainder();
    }));
  }

  // For assertions: how many times the size of an element this is, limb by limb.
  static double weight(const Element& x) {
    double most = std::abs(x.whole[N - 1]) / (kBase / (1 << kSpareBits));
    for (int i = 0; i < N - 1; ++i)
      most = std::max(most, std::abs(x.whole[i]) / Column::kMaxRemainder);
    return most;
  }

  LIMBENCH_DEVICE static Element checked(const Element& x) {
    LIMBENCH_ASSERT(weight(x) <= 1);
    return x;
  }

  Constants constants_;
};

}  // namespace limbench::twin
