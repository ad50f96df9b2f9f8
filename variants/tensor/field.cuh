// Montgomery multiplication on the tensor cores, with a warp for each number and its own modulus.
//
// Source:          ours; docs/hybrid-wide.md explains it.
// Representation:  W tiles of 32 words, a word of each to a lane, times R = 2^(1024 W).
// Ranges:          takes [0, R), returns [0, R). Only `store` brings a value below p.
// Cost:            8W^2 + 10W matrix instructions, each of 4096 products of bytes. A square costs
//                  as much as a product.
// Deviations:      a width is padded to whole tiles.
// Timing:          no branch or address depends on an operand. The addresses that `bind` reads
//                  depend on the length of the modulus.
//
// The other files, in the order to read them:
//
//   striped.cuh     a number across a warp, and its carries
//   columns.cuh     the columns of a product, as the tensor cores leave them
//   toeplitz.cuh    a product of integers as products of matrices
//   factors.cuh     the matrices of p and of -1 / p, in registers or in shared memory
//   montgomery.cuh  the three products of Montgomery's method
#pragma once

#include <algorithm>
#include <bit>

#include "limbench/field.cuh"
#include "limbench/modulus.cuh"
#include "limbench/runtime/launch.cuh"
#include "montgomery.cuh"

namespace limbench::tensor {

template <class Config>
class Field {
  static constexpr int W = ceil_div(Config::kWords, kWarpThreads);
  static constexpr int kPaddedWords = kWarpThreads * W;

  // More of -1 / p would take a kernel's parameters past 4 KB. The kernel finds the rest.
  static constexpr int kInverseWords = std::min(kPaddedWords, 128);

 public:
  static constexpr int kWords = Config::kWords;
  static constexpr int kLanes = kWarpThreads;
  static constexpr int kLimbBits = 32;
  static constexpr int kRadixBits = 32 * kPaddedWords;

  // At 8192 bits a warp has 14 KB of shared memory, and a block may declare 48.
  static constexpr int kMaxBlockThreads =
      W <= kMostHeldTiles ? KernelTraits<kLanes>::kMaxBlockThreads : 64;

  static constexpr bool kLongProducts = W > kMostHeldTiles;

  // These are the most warps that spill nothing.
  static constexpr int kExpWindowBits = 5;
  static constexpr int kExpBlockThreads = std::min(kMaxBlockThreads, 128);
  static constexpr int kExpBlocksPerSm = W == 1 ? 5 : W == 2 ? 3 : 256 / kExpBlockThreads;

  using Element = Striped<W>;

  struct Constants {
    Limbs<kWords> p, r_squared;
    Limbs<kInverseWords> minus_inverse;
    int spare_bits;
  };

  static constexpr Constants prepare(const Limbs<kWords>& p) {
    return {p, power_of_two(2 * kRadixBits, p), minus_inverse_of(p), spare_bits_of(p.limb)};
  }

  LIMBENCH_DEVICE explicit Field(const Constants& constants)
      : Field(constants.p.limb, constants.spare_bits,
              Element::template read<kInverseWords>(constants.minus_inverse.limb),
              32 * kInverseWords) {
    r_squared_ = read(constants.r_squared.limb);
  }

  // 2(R - m) is below R and stands for 2. Its power that stands for R is R^2 modulo p.
  LIMBENCH_DEVICE static Field bind(const u32* modulus) {
    Field field(modulus, spare_bits_of(modulus), Element::small(0 - word_inverse(modulus[0])), 32);
    Element power = field.minus_m_;
    power.add(field.minus_m_);
#pragma unroll 1
    for (u32 bit = std::bit_floor<u32>(kRadixBits) / 2; bit != 0; bit /= 2) {
      power = field.sqr(power);
      if (!std::has_single_bit<u32>(W) && kRadixBits & bit) power = field.add(power, power);
    }
    field.r_squared_ = power;
    return field;
  }

  LIMBENCH_DEVICE Element load(const u32* words) const { return mul(read(words), r_squared_); }

  // The product with 1 is at most p.
  LIMBENCH_DEVICE void store(u32* words, const Element& x) const {
    const Element value = mul(x, Element::small(1));
    Element less_p = value;
    const bool is_p = less_p.add(modulo_.minus_p());
    select(is_p, less_p, value).template write<kWords>(words);
  }

  // The sum is below 2R, and 2m > R.
  LIMBENCH_DEVICE Element add(Element a, const Element& b) const {
    const bool overflow = a.add(b);
    return fold(a, overflow);
  }

  // a - b = R - 1 - ((R - 1 - a) + b), and folding keeps the residue of that sum.
  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const { return ~add(~a, b); }

  // The same in half the time, which then depends on the operands.
  LIMBENCH_DEVICE Element public_add(Element a, Element b) const {
#pragma unroll 1
    while (a.add(b)) b = minus_m_;
    return a;
  }
  LIMBENCH_DEVICE Element public_sub(const Element& a, const Element& b) const {
    return ~public_add(~a, b);
  }

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    return modulo_.mul(a, b);
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const { return modulo_.sqr(a); }

  LIMBENCH_DEVICE static Element select(bool condition, const Element& a, const Element& b) {
    return Element::select(condition, a, b);
  }

 private:
  LIMBENCH_DEVICE Field(const u32* p, int spare_bits, const Element& minus_inverse, int known_bits)
      : modulo_(read(p), minus_inverse, known_bits), minus_m_(-read(p, spare_bits)) {}

  LIMBENCH_DEVICE static Element read(const u32* words, int shift = 0) {
    return Element::template read<kWords>(words, shift);
  }

  // Subtracts m from x + overflow R until that is below R.
  LIMBENCH_DEVICE Element fold(Element x, bool overflow) const {
#pragma unroll
    for (int i = 0; i < 2; ++i) overflow = x.add(select(overflow, minus_m_, {}));
    LIMBENCH_ASSERT(!overflow);
    return x;
  }

  // The leading zeros of p, as a number of kRadixBits.
  LIMBENCH_ANYWHERE static constexpr int spare_bits_of(const u32* p) {
    u32 top = 0;
    int width = 0;
#pragma unroll 4
    for (int i = 0; i < kWords; ++i) {
      top = p[i] != 0 ? p[i] : top;
      width = p[i] != 0 ? 32 * i : width;
    }
    for (; top != 0; top /= 2) ++width;
    return kRadixBits - width;
  }

  // The low words of -1 / p: those that clear 1 + p n from the bottom up.
  static constexpr Limbs<kInverseWords> minus_inverse_of(const Limbs<kWords>& p) {
    const auto padded = p.template slice<kInverseWords>();
    Limbs<kInverseWords> inverse{}, rest{1};
    for (int i = 0; i < kInverseWords; ++i) {
      inverse[i] = 0 - rest[i] * word_inverse(p[0]);
      u64 column = 0;
      for (int j = i; j < kInverseWords; ++j) {
        column = (column >> 32) + rest.limb[j] + u64{inverse.limb[i]} * padded.limb[j - i];
        rest.limb[j] = static_cast<u32>(column);
      }
    }
    return inverse;
  }

  Montgomery<W, kMaxBlockThreads> modulo_;
  Element minus_m_;  // R - m, where m is p shifted into (R / 2, R)
  Element r_squared_;
};

}  // namespace limbench::tensor
