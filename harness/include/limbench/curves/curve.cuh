// A curve as a kernel's parameter, and its points in memory.
#pragma once

#include "limbench/curves/arithmetic.cuh"
#include "limbench/curves/request.hpp"
#include "limbench/ops/binding.cuh"

namespace limbench::curves {

// A finite point, or this lane's share of one. Aligned for the widest load.
template <Field F>
struct alignas(sizeof(typename F::Element) % 8 == 0 ? 16 : 4) Affine {
  typename F::Element x, y;
};

// What is known of the coefficient a when the kernels are compiled.
enum class Coefficient { any, zero, minus_three };

// Coordinates are in the field F. Scalars are in S, a field of one lane that is bound at run time.
template <Field F, Canonical S, class Config>
class Curve {
 public:
  using Coordinates = Arithmetic<F>;
  using InlineCoordinates = Arithmetic<F, true>;
  using Scalars = Arithmetic<S>;
  using Element = typename F::Element;
  using Point = Affine<F>;
  using Plain = Limbs<F::kWords>;
  static constexpr int kWords = F::kWords;
  static constexpr int kLanes = F::kLanes;

  static constexpr bool kHasCofactor = WithCofactor<Config>;

  // Without a cofactor, by Hasse's bound n is at most one bit longer or shorter than p. One of them
  // reaches the top word, so with two words or more n exceeds 2^31.
  static constexpr int kScalarBits = [] {
    if constexpr (kHasCofactor) return Config::kOrderBits;
    return std::min(32 * kWords, Config::kBits + 1);
  }();
  static constexpr bool kLargeOrder = kScalarBits > 32;

  // The most factors 2 that p - 1 may have.
  static constexpr int kMostTwos = [] {
    if constexpr (Config::kCompileTime) return twos_below(Config::modulus());
    return 32 * kWords - 1;
  }();

  static constexpr Coefficient kCoefficient = [] {
    if constexpr (Config::kCompileTime) {
      Plain a = Config::coefficient_a();
      if (a == Plain{}) return Coefficient::zero;
      for (u64 i = 0, carry = 3; i < kWords; ++i, carry >>= 32) a[i] = carry += a[i];
      if (a == Config::modulus()) return Coefficient::minus_three;
    }
    return Coefficient::any;
  }();

  // Whether (x, y) -> (beta x, y) maps the curve to itself for some beta other than 1. That takes
  // a = 0 and p = 1 modulo 3. The second follows from the first if the curve has an odd order.
  static constexpr bool kHasEndomorphism = [] {
    u64 sum = 0;
    if constexpr (kCoefficient == Coefficient::zero) {
      for (int i = 0; i < kWords; ++i) sum += Config::modulus()[i];
    }
    return sum % 3 == 1;
  }();

  explicit Curve(const limbench_request& request)
      : numbers(curve_of<Config>(request)), binding_(request), order_{S::prepare(numbers.n)} {
    if constexpr (kHasCofactor) order_.h = cofactor_of<kWords>(request);
  }

  Plain cofactor() const {
    if constexpr (kHasCofactor) return order_.h;
    return {1};
  }

  template <bool Inline = false>
  LIMBENCH_DEVICE Arithmetic<F, Inline> field() const {
    return {binding_.field(), binding_.modulus()};
  }
  LIMBENCH_DEVICE Scalars scalars() const { return {S(order_), numbers.n}; }

  LIMBENCH_DEVICE Point generator(const Coordinates& field) const {
    return {field.load(numbers.gx.limb), field.load(numbers.gy.limb)};
  }

  // x^3 + a x + b.
  LIMBENCH_DEVICE Element cubic(const Coordinates& field, const Element& x) const {
    Element factor = field.sqr(x);
    if (kCoefficient != Coefficient::zero) factor = field.add(factor, field.load(numbers.a.limb));
    return field.add(field.mul(factor, x), field.load(numbers.b.limb));
  }

  // Any integer of kWords words, modulo n.
  LIMBENCH_DEVICE Plain reduced(const u32* scalar) const {
    const bool fills_its_words = numbers.n[kWords - 1] >> 31 != 0;
    if (fills_its_words) return subtract_once(Plain::read(scalar), 0, numbers.n);
    const Scalars order = scalars();
    return order.plain(order.load(scalar));
  }

  CurveNumbers<kWords> numbers;

 private:
  Binding<F, Config> binding_;
  // Without a cofactor a kernel's parameters have no room for one.
  struct OrderAndCofactor : S::Constants {
    Plain h;
  };
  std::conditional_t<kHasCofactor, OrderAndCofactor, typename S::Constants> order_;
};

// Device memory with a value for each lane of each row, spare rows included.
template <class T, int LaneCount>
struct PerLane {
  T* data;

  LIMBENCH_DEVICE T& operator[](u64 row) const {
    return data[row * LaneCount + Lanes<LaneCount>::index()];
  }
};

template <class Curve>
using Points = PerLane<typename Curve::Point, Curve::kLanes>;

}  // namespace limbench::curves
