// The variant dpf, with an exponentiation that scans its table of powers more cheaply.
//
// Source:          ours; docs/hybrid-wide.md explains it.
// Representation:  dpf's, in the fewest lanes that hold about ten limbs each.
// Ranges:          dpf's.
// Cost:            dpf's, and for each window one multiply-add for each limb of the table.
// Deviations:      none.
// Timing:          dpf's.
#pragma once

#include "dpf/field.cuh"
#include "scan.cuh"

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

// The kernel finds this overload of ops::window_power by its first argument.
template <int WindowBits, int Words>
LIMBENCH_DEVICE auto window_power(const Fp64Field<Words>& field,
                                  const typename Fp64Field<Words>::Element& base,
                                  const ops::Exponent& exponent) {
  return scanned_power<WindowBits>(field, base, exponent);
}

}  // namespace limbench::hybrid::wide
