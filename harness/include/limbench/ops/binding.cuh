// How a kernel comes by its field.
#pragma once

#include "limbench/field.cuh"
#include "limbench/runtime/device.cuh"
#include "limbench/runtime/request.hpp"

namespace limbench {

// A kernel's parameter. A modulus bound at run time travels in it and is read from the constant
// bank. One bound at compile time is folded into the instructions.
template <Field F, class Config>
class Binding {
 public:
  using Plain = Limbs<F::kWords>;

  explicit Binding(const limbench_request& request)
      : modulus_(modulus_of<Config>(request)), constants_(F::prepare(modulus_)) {}

  LIMBENCH_DEVICE F field() const {
    if constexpr (Config::kCompileTime) {
      static constexpr typename F::Constants kConstants = F::prepare(Config::modulus());
      return F(kConstants);
    } else {
      return F(constants_);
    }
  }

  LIMBENCH_DEVICE Plain modulus() const {
    if constexpr (Config::kCompileTime) {
      return Config::modulus();
    } else {
      return modulus_;
    }
  }

 private:
  Plain modulus_;
  typename F::Constants constants_;
};

// What a library that computes in F says of itself.
template <Field F>
struct FieldTraits {
  static constexpr u32 kDevice = kKernelDevice;
  static constexpr u32 kLimbBits = F::kLimbBits;
  static constexpr u32 kRadixBits = F::kRadixBits;
};

}  // namespace limbench
