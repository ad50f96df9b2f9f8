// The variant dpf, with an exponentiation that reads its table of powers while it squares.
//
// Source:          ours; docs/hybrid-wide.md explains it.
// Representation:  dpf's, in the fewest lanes that hold about ten limbs each.
// Ranges:          dpf's.
// Cost:            dpf's, and for each window one multiply-add for each limb of the table.
// Deviations:      none.
// Timing:          as in ops::window_power, every branch and address depends on the exponent's
//                  width alone.
#pragma once

#include "dpf/field.cuh"
#include "limbench/ops/powers.cuh"

namespace limbench::hybrid::wide {

template <int Words>
struct DpfConfig {
  enum class Split { subnormal, offset };
  static constexpr Split split = Split::subnormal;
  static constexpr int kWords = Words;
  static constexpr int lanes = Words <= 35 ? 2 : 4;
};

template <int Words>
class Fp64Field : public dpf::Field<DpfConfig<Words>> {
  using Dpf = dpf::Field<DpfConfig<Words>>;

 public:
  using Dpf::Dpf;

  LIMBENCH_DEVICE static Fp64Field bind(const u32* modulus) { return Dpf::bind(modulus); }

 private:
  LIMBENCH_DEVICE Fp64Field(const Dpf& field) : Dpf(field) {}
};

// Aligned for the widest load.
template <class Element>
struct alignas(16) TableEntry {
  Element value;
};

// Count neighbouring entries of a table, on their way from memory.
template <class Element, int Count>
class Fetched {
  using Entry = TableEntry<Element>;

 public:
  LIMBENCH_DEVICE Fetched(const Entry* table, int first) : first_(first) {
#pragma unroll
    for (int i = 0; i < Count; ++i) entries_[i] = table[first + i];
  }

  // Adds entry `digit` to `found`, if it is among these. A limb is a subnormal double, so a
  // multiply-add selects both its words at once, and exactly while the other terms are zero.
  LIMBENCH_DEVICE void select(int digit, Element& found) const {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const double weight = first_ + i == digit ? 1 : 0;
#pragma unroll
      for (int j = 0; j < Element::kLimbs; ++j) {
        found.limb[j] = ptx::fma_rz(entries_[i].value.limb[j], weight, found.limb[j]);
      }
    }
  }

 private:
  Entry entries_[Count];
  int first_;
};

// The kernel finds this overload of ops::window_power by its first argument.
//
// Only two warps fit a scheduler, so one that waits for its table leaves the pipes half idle. Each
// square therefore runs while kAhead entries arrive, which is all that the registers have room for.
template <int WindowBits, int Words>
LIMBENCH_DEVICE auto window_power(const Fp64Field<Words>& field,
                                  const typename Fp64Field<Words>::Element& base,
                                  const ops::Exponent& exponent) {
  using Element = typename Fp64Field<Words>::Element;
  constexpr int kEntries = 1 << WindowBits, kAhead = 2, kTogether = 4;
  static_assert((kEntries - kAhead * WindowBits) % kTogether == 0);
  using Ahead = Fetched<Element, kAhead>;

  TableEntry<Element> table[kEntries];
  table[0].value = from_word(field, 1);
  Element power = table[1].value = base;
#pragma unroll 1
  for (int i = 2; i < kEntries; ++i) table[i].value = power = field.mul(power, base);

  int bit = (32 * exponent.word_count - 1) / WindowBits * WindowBits;
  power = {};
#pragma unroll 1
  for (int i = 0; i < kEntries; i += kAhead) {
    Ahead(table, i).select(exponent.bits<WindowBits>(bit), power);
  }
#pragma unroll 1
  while ((bit -= WindowBits) >= 0) {
    const int digit = exponent.bits<WindowBits>(bit);
    Element found{};
#pragma unroll 1
    for (int i = 0; i < WindowBits; ++i) {
      const Ahead ahead(table, kAhead * i);
      power = field.sqr(power);
      ahead.select(digit, found);
    }
#pragma unroll 1
    for (int i = kAhead * WindowBits; i < kEntries; i += kTogether) {
      Fetched<Element, kTogether>(table, i).select(digit, found);
    }
    power = field.mul(power, found);
  }
  return power;
}

}  // namespace limbench::hybrid::wide
