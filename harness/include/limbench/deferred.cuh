// Arithmetic without reductions, on a field that allows it. The bound of each value is part of
// its type, so a formula that would overflow the field does not compile.
#pragma once

#include "limbench/field.cuh"

namespace limbench {

// A sum of at most Terms products of Degree elements.
template <Deferring F, int Degree = 1, int Terms = 1>
class Deferred {
  static_assert(F::can_defer(Degree, Terms), "the field cannot hold this value: reduce sooner");

 public:
  LIMBENCH_DEVICE Deferred(const F& field, const typename F::Element& x)
    requires(Degree == 1)
      : field_(field), value_(field.defer(x)) {}

  template <int D, int T>
  LIMBENCH_DEVICE auto operator*(const Deferred<F, D, T>& other) const {
    return with<Degree + D, Terms * T>(field_.mul_unreduced(value_, other.value_));
  }

  template <int D, int T, int Common = (D > Degree ? D : Degree)>
  LIMBENCH_DEVICE auto operator+(const Deferred<F, D, T>& other) const {
    return with<Common, Terms + T>(
        field_.add_unreduced(lifted<Common>(), other.template lifted<Common>()));
  }

  template <int D, int T, int Common = (D > Degree ? D : Degree)>
  LIMBENCH_DEVICE auto operator-(const Deferred<F, D, T>& other) const {
    return with<Common, Terms + T>(
        field_.sub_unreduced(lifted<Common>(), other.template lifted<Common>()));
  }

  // The product with a small constant, by doubling and adding.
  template <int Factor>
  LIMBENCH_DEVICE auto times() const {
    static_assert(Factor >= 1);
    if constexpr (Factor == 1) {
      return *this;
    } else if constexpr (Factor % 2 == 1) {
      return times<Factor - 1>() + *this;
    } else {
      const auto half = times<Factor / 2>();
      return half + half;
    }
  }

  LIMBENCH_DEVICE typename F::Element reduce() const {
    return field_.template reduce<Degree>(value_);
  }

 private:
  template <Deferring, int, int>
  friend class Deferred;
  using Unreduced = typename F::Unreduced;

  LIMBENCH_DEVICE Deferred(const Unreduced& value, const F& field) : field_(field), value_(value) {}

  template <int D, int T>
  LIMBENCH_DEVICE Deferred<F, D, T> with(const Unreduced& value) const {
    return {value, field_};
  }

  // Terms can be added only if they carry the same power of the radix. In plain form all do.
  template <int Target>
  LIMBENCH_DEVICE Unreduced lifted() const {
    if constexpr (Target == Degree || F::kRadixBits == 0) {
      return value_;
    } else {
      return field_.mul_unreduced(lifted<Target - 1>(), field_.defer(from_word(field_, 1)));
    }
  }

  const F& field_;
  Unreduced value_;
};

}  // namespace limbench
