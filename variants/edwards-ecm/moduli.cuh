// How a curve comes by its field: with one modulus for all, or with its own.
#pragma once

#include <algorithm>
#include <type_traits>

#include "curve.cuh"
#include "limbench/ops/binding.cuh"
#include "limbench/runtime/batch.cuh"

namespace limbench::edwards_ecm {

template <Field F, class Config>
class SharedModulus {
 public:
  explicit SharedModulus(const limbench_request& request)
      : binding_(request), modulus_(modulus_of<Config>(request)) {}

  LIMBENCH_DEVICE bool usable(const Batch&, u64) const { return true; }
  LIMBENCH_DEVICE const u32* words(const Batch&, u64) const { return modulus_.limb; }
  LIMBENCH_DEVICE F field(const Batch&, u64) const { return binding_.field(); }

 private:
  Binding<F, Config> binding_;
  Limbs<F::kWords> modulus_;
};

// No field has an even modulus or the modulus 1. Such a curve keeps step with its warp modulo 3.
template <BindsOnDevice F>
class OwnModulus {
 public:
  explicit OwnModulus(const limbench_request&) {}

  LIMBENCH_DEVICE bool usable(const Batch& batch, u64 row) const {
    const u32* modulus = given(batch, row);
    return modulus[0] % 2 == 1 && Limbs<F::kWords>{1} < Limbs<F::kWords>::read(modulus);
  }
  LIMBENCH_DEVICE const u32* words(const Batch& batch, u64 row) const {
    return usable(batch, row) ? given(batch, row) : stand_in_.limb;
  }
  LIMBENCH_DEVICE F field(const Batch& batch, u64 row) const { return F::bind(words(batch, row)); }

 private:
  LIMBENCH_DEVICE static const u32* given(const Batch& batch, u64 row) {
    return batch.inputs[kInputModulus].data + std::min(row, batch.count - 1) * F::kWords;
  }

  Limbs<F::kWords> stand_in_{3};
};

template <class Config>
using Traits = FieldTraits<typename Config::field>;

template <class Config>
constexpr auto choose_moduli() {
  using F = typename Config::field;
  if constexpr (Config::kModulusPerItem) {
    return std::type_identity<OwnModulus<F>>{};
  } else {
    return std::type_identity<SharedModulus<F, Config>>{};
  }
}

template <class Config>
using ModuliOf = typename decltype(choose_moduli<Config>())::type;

}  // namespace limbench::edwards_ecm
