// Square roots modulo an odd prime p = q 2^s + 1, for public numbers.
//
// Where s = 1, a root of c is c^((p + 1) / 4). Otherwise c^((q + 1) / 2) is a root of c t, where
// t = c^q lies in the group of the order 2^s, which some g generates. Tonelli and Shanks find the m
// with t g^m = 1 bit by bit, for about s^2 / 4 squares. Here it is found in windows, from tables
// (Bernstein 2001, "Faster square roots in annoying finite fields"), for s squares and about
// s^2 / 72 products: 90 and 136 on P-224. Then g^(m / 2) mends the root.
#pragma once

#include "limbench/curves/addition_chain.hpp"
#include "limbench/curves/engine.cuh"
#include "limbench/ptx/bits.cuh"

namespace limbench::curves {

// A kernel's parameter. Its tables live in the memory that it is given.
template <class Curve>
class SquareRoots {
  using Element = typename Curve::Element;
  using Field = typename Curve::Coordinates;
  using Plain = typename Curve::Plain;

  static constexpr int kBits = 6, kEntries = 1 << kBits;
  static constexpr int kMostWindows = ceil_div(Curve::kMostTwos, kBits);

  static constexpr u64 table_bytes(int twos) {
    const u64 elements = ceil_div(twos, kBits) * Curve::kLanes;
    return twos == 1 ? 0 : kEntries * (elements * sizeof(Element) + sizeof(Plain));
  }

 public:
  static constexpr u64 kMostBytes = table_bytes(Curve::kMostTwos);

  SquareRoots(const Curve& curve, std::shared_ptr<void>& memory)
      : twos_(twos_below(curve.numbers.p)),
        windows_(ceil_div(twos_, kBits)),
        exponent_(exponent_of(curve.numbers.p, twos_)),
        chain_(std::max(exponent_, Plain{1})) {
    if constexpr (Curve::kMostTwos > 1) {
      if (twos_ == 1) return;
      memory = allocate(table_bytes(twos_));
      table_ = {static_cast<Element*>(memory.get())};
      keys_ = reinterpret_cast<Plain*>(table_.data + windows_ * kEntries * Curve::kLanes);
      const auto stream = make_stream();
      const Pass pass{0, {stream.get()}, {}};
      pass.run(TableKernel{{}, curve, *this}, windows_);
      pass.stream.wait();
    }
  }

  struct Root {
    Element value;
    bool exists;
  };

  // The root that is odd, or the one that is even. That of 0 is 0 either way.
  LIMBENCH_DEVICE Root of(const Curve& curve, const Element& square, bool odd) const {
    const Field field = curve.field();
    Element root = power(curve, square);
    if constexpr (Curve::kMostTwos > 1) {
      if (twos_ > 1) {
        const Element first = field.mul(root, square);
        root = mended(field, first, field.mul(root, first));
      }
    }
    return {field.negate_if(field.is_odd(root) != odd, root),
            field.is_zero(field.sub(field.sqr(root), square))};
  }

  // A row fills a window of the table.
  struct TableKernel;

 private:
  // (p + 1) / 4 where s = 1, and else (q - 1) / 2.
  static Plain exponent_of(const Plain& p, int twos) {
    Plain exponent{};
    for (int from = twos + 1, to = 0; from < 32 * Curve::kWords; ++from, ++to) {
      exponent[to / 32] |= (p[from / 32] >> from % 32 & 1) << to % 32;
    }
    for (int i = 0; twos == 1 && ++exponent[i] == 0;) ++i;
    return exponent;
  }

  LIMBENCH_DEVICE Element power(const Curve& curve, const Element& x) const {
    if (Curve::kMostTwos > 1 && Field::all_zero(exponent_)) return curve.field().one();
    const auto field = curve.template field<true>();
    ops::TableEntry<Element> slots[ChainStep::kSlots];
    Element result = slots[0].value = x;
#pragma unroll 1
    for (int i = 0; i < chain_.length; ++i) {
      const ChainStep step = chain_.steps[i];
      result = squared(field, slots[step.source].value, step.squarings);
      if (step.factor != ChainStep::kNoFactor) result = field.mul(result, slots[step.factor].value);
      slots[ChainStep::slot_after(i + 1)].value = result;
    }
    return result;
  }

  template <class Arithmetic>
  LIMBENCH_DEVICE static Element squared(const Arithmetic& field, Element x, int times) {
#pragma unroll 1
    for (; times > 0; --times) x = field.sqr(x);
    return x;
  }

  // The digits are those of m 2^padding, so that the top window is whole.
  LIMBENCH_DEVICE int padding() const { return windows_ * kBits - twos_; }

  // g to the power digit 2^(kBits window - padding), rounded down.
  LIMBENCH_DEVICE Element& entry(int window, u32 digit) const {
    return table_[window * kEntries + digit];
  }

  // root g^(m / 2). It means nothing if m is odd, or if t is 0.
  LIMBENCH_DEVICE Element mended(const Field& field, Element root, const Element& t) const {
    ops::TableEntry<Element> powers[kMostWindows];
    powers[0].value = t;
#pragma unroll 1
    for (int i = 1; i < windows_; ++i) powers[i].value = squared(field, powers[i - 1].value, kBits);

    // t g^(the digits so far), raised until only the next digit is left of its logarithm.
    u8 digits[kMostWindows + 1];
#pragma unroll 1
    for (int i = 0; i < windows_; ++i) {
      const int raised = windows_ - 1 - i;
      Element rest = powers[raised].value;
#pragma unroll 1
      for (int j = 0; j < i; ++j) rest = field.mul(rest, entry(raised + j, digits[j]));
      digits[i] = (0 - logarithm(field.plain(rest))) % kEntries;
    }
    digits[windows_] = 0;
#pragma unroll 1
    for (int i = 0; i < windows_; ++i) {
      root = field.mul(root, entry(i, (digits[i + 1] << kBits | digits[i]) / 2 % kEntries));
    }
    return root;
  }

  // The first digit whose entry in the top window is x. Every thread reads the same keys.
  LIMBENCH_DEVICE u32 logarithm(const Plain& x) const {
#pragma unroll 1
    for (int first = 0; first < kEntries; first += 32) {
      u32 alike = 0;
#pragma unroll
      for (int i = 0; i < 32; ++i) alike |= u32{keys_[first + i][0] == x[0]} << i;
      for (; alike != 0; alike &= alike - 1) {
        const u32 digit = first + ptx::trailing_zeros(alike);
        if (Field::all_zero(sub_cc(keys_[digit], x))) return digit;
      }
    }
    return 0;
  }

  int twos_, windows_;
  Plain exponent_;
  AdditionChain<Curve::kWords> chain_;
  PerLane<Element, Curve::kLanes> table_{};
  Plain* keys_ = nullptr;  // the top window's entries, as plain numbers
};

template <class Curve>
struct SquareRoots<Curve>::TableKernel : KernelTraits<Curve::kLanes> {
  Curve curve;
  SquareRoots roots;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = own_row<Curve::kLanes>(roots.windows_);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const Field field = curve.field();
    const int window = row.source, padding = roots.padding();
    // Every group takes every step, since lanes must keep step with their warp.
    Element base = generator(field), entry = field.one();
#pragma unroll 1
    for (int bit = padding; bit < (roots.windows_ - 1) * kBits; ++bit) {
      base = field.select(bit < window * kBits, field.sqr(base), base);
    }
#pragma unroll 1
    for (u32 digit = 0; digit < kEntries; ++digit) {
      const Plain key = field.plain(entry);
      if (!row.is_spare()) roots.entry(window, digit) = entry;
      if (!row.is_spare() && window == roots.windows_ - 1) roots.keys_[digit] = key;
      const bool rises = window > 0 || (digit + 1) % (1 << padding) == 0;
      entry = field.select(rises, field.mul(entry, base), entry);
    }
  }

 private:
  // z^q for the least non-residue z. A prime's is small; the search must end for a composite too.
  LIMBENCH_DEVICE Element generator(const Field& field) const {
    constexpr int kMostTries = 1 << 12;
    const Element one = field.one();
    Element z = one, g = one;
#pragma unroll 1
    for (int i = 0; i < kMostTries; ++i) {
      z = field.add(z, one);
      g = field.mul(z, field.sqr(roots.power(curve, z)));
      if (field.is_zero(field.add(squared(field, g, roots.twos_ - 1), one))) break;
    }
    return g;
  }
};

}  // namespace limbench::curves
