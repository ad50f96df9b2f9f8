// The variant dpf, with an exponentiation that scans its table of powers more cheaply.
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

// The first 2^WindowBits powers of an element, in the thread's local memory.
template <class F, int WindowBits>
class ScannedTable {
  using Element = typename F::Element;

 public:
  LIMBENCH_DEVICE ScannedTable(const F& field, const Element& base) {
    entries_[0].value = from_word(field, 1);
    Element power = entries_[1].value = base;
#pragma unroll 1
    for (int i = 2; i < kEntries; ++i) entries_[i].value = power = field.mul(power, base);
  }

  // The power for the window at `bit`. A limb is a subnormal double, so one multiply-add selects
  // both its words; and exactly, since all terms but one are zero.
  LIMBENCH_DEVICE Element lookup(const ops::Exponent& exponent, int bit) const {
    const int digit = exponent.bits<WindowBits>(bit);
    Element found{};
#pragma unroll 1
    for (int first = 0; first < kEntries; first += kInFlight) {
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) {
        const Entry entry = entries_[first + i];
        const double weight = first + i == digit ? 1 : 0;
#pragma unroll
        for (int j = 0; j < Element::kLimbs; ++j) {
          found.limb[j] = ptx::fma_rz(entry.value.limb[j], weight, found.limb[j]);
        }
      }
    }
    return found;
  }

 private:
  static constexpr int kEntries = 1 << WindowBits;
  static constexpr int kInFlight = 4;  // more would spill

  // Aligned for the widest load.
  struct alignas(16) Entry {
    Element value;
  };

  Entry entries_[kEntries];
};

// The kernel finds this overload of ops::window_power by its first argument.
template <int WindowBits, int Words>
LIMBENCH_DEVICE auto window_power(const Fp64Field<Words>& field,
                                  const typename Fp64Field<Words>::Element& base,
                                  const ops::Exponent& exponent) {
  const ScannedTable<Fp64Field<Words>, WindowBits> table(field, base);
  int bit = (32 * exponent.word_count - 1) / WindowBits * WindowBits;
  auto power = table.lookup(exponent, bit);
#pragma unroll 1
  while ((bit -= WindowBits) >= 0) {
#pragma unroll 1
    for (int i = 0; i < WindowBits; ++i) power = field.sqr(power);
    power = field.mul(power, table.lookup(exponent, bit));
  }
  return power;
}

}  // namespace limbench::hybrid::wide
