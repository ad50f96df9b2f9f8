// The value type: a residue modulo p, in the design's own internal form.
#pragma once

#include <type_traits>

#include "limbench/export/team.cuh"
#include "limbench/export/windows.cuh"
#include "limbench/inverse.cuh"

namespace limbench::exported {

// It is defined only in the export of a curve.
template <class Number, class Curve>
class Point;

template <class Design, Needs kNeeds>
class Number : public Member<Design, kNeeds> {
  using Element = typename Design::Field::Element;
  using Plain = Limbs<Design::kWords>;
  template <class T>
  using IfInteger = std::enable_if_t<std::is_integral_v<T> && sizeof(T) <= sizeof(u64), int>;

 public:
  static constexpr int bits = Design::kBits;
  static constexpr int words = Design::kWords;
  // So many neighbouring threads hold one number.
  static constexpr int lanes = Design::Field::kLanes;
  static constexpr bool needs_whole_block = kNeeds == Needs::whole_block;
  static constexpr bool needs_whole_warp = kNeeds != Needs::one_thread;

  using team = Team<Design, kNeeds>;
  using point = Point<Number, typename Design::Curve>;

  // As with an int, `Number x;` has no value yet, and `Number x{};` is zero.
  Number() = default;

  template <class Integer, IfInteger<Integer> = 0>
  LIMBENCH_DEVICE explicit Number(Integer n, const team& crew = team::implied())
      : Number(small(n, crew)) {}

  LIMBENCH_DEVICE static Number zero(const team& crew = team::implied()) { return {crew, {}}; }
  LIMBENCH_DEVICE static Number one(const team& crew = team::implied()) {
    return called_load(Plain{{1}}, crew);
  }

  // From `words` words, the least significant first. A value of p or more is reduced.
  LIMBENCH_OPERATION static Number load(const u32* source, const team& crew = team::implied()) {
    return {crew, crew.field().load(source)};
  }

  // Writes the value in [0, p).
  LIMBENCH_OPERATION void store(u32* target) const {
    this->its_team().plain(element_).write(target);
  }

  LIMBENCH_DEVICE static void store_modulus(u32* target) { Design::modulus().write(target); }

  LIMBENCH_OPERATION friend Number operator+(const Number& a, const Number& b) {
    return a.with(a.its_team().field().add(a.element_, b.element_));
  }
  LIMBENCH_OPERATION friend Number operator-(const Number& a, const Number& b) {
    return a.with(a.its_team().field().sub(a.element_, b.element_));
  }
  LIMBENCH_OPERATION friend Number operator*(const Number& a, const Number& b) {
    return a.with(a.its_team().field().mul(a.element_, b.element_));
  }
  LIMBENCH_OPERATION Number sqr() const { return with(this->its_team().field().sqr(element_)); }

  LIMBENCH_DEVICE Number operator-() const { return zero(this->its_team()) - *this; }
  LIMBENCH_DEVICE Number& operator+=(const Number& b) { return *this = *this + b; }
  LIMBENCH_DEVICE Number& operator-=(const Number& b) { return *this = *this - b; }
  LIMBENCH_DEVICE Number& operator*=(const Number& b) { return *this = *this * b; }

  // Several elements may stand for one residue, so each of these costs a conversion.
  LIMBENCH_DEVICE bool is_zero() const {
    const Plain value = called_plain(*this);
    u32 any = 0;
#pragma unroll
    for (int i = 0; i < words; ++i) any |= value[i];
    return any == 0;
  }
  LIMBENCH_DEVICE friend bool operator==(const Number& a, const Number& b) {
    return (a - b).is_zero();
  }
  LIMBENCH_DEVICE friend bool operator!=(const Number& a, const Number& b) { return !(a == b); }

  // condition ? a : b, without a branch.
  LIMBENCH_DEVICE static Number select(bool condition, const Number& a, const Number& b) {
    return a.with(a.its_team().field().select(condition, a.element_, b.element_));
  }

  // The inverse, or zero if there is none. The modulus need not be prime.
  LIMBENCH_DEVICE Number inv() const {
    return called_load(called_inverse(called_plain(*this)), this->its_team());
  }

  // To an exponent of `count` words, which may be secret. 0^0 is 1.
  LIMBENCH_DEVICE Number pow(const u32* exponent, int count = words) const {
    return by_windows(
        one(this->its_team()), *this, exponent, count,
        [](const Number& a) { return called_sqr(a); },
        [](const Number& a, const Number& b) { return called_mul(a, b); });
  }

  // To a public exponent, on which the time depends. A negative one inverts.
  template <class Integer, IfInteger<Integer> = 0>
  LIMBENCH_DEVICE Number pow(Integer exponent) const {
    const u64 n = magnitude(exponent);
    if constexpr (needs_whole_warp) {  // the team keeps step, whatever each one's exponent is
      const u32 both[] = {static_cast<u32>(n), static_cast<u32>(n >> 32)};
      const Number base =
          std::is_signed_v<Integer> ? select(negative(exponent), inv(), *this) : *this;
      return base.pow(both, sizeof(Integer) > sizeof(u32) ? 2 : 1);
    } else {
      if (n == 0) return one();
      const Number base = negative(exponent) ? inv() : *this;
      Number power = base;
#pragma unroll 1
      for (u64 bit = std::bit_floor(n) / 2; bit != 0; bit /= 2) {
        power = called_sqr(power);
        if (n & bit) power = called_mul(power, base);
      }
      return power;
    }
  }

 private:
  friend point;

  LIMBENCH_DEVICE Number(const team& crew, const Element& element)
      : Member<Design, kNeeds>(crew), element_(element) {}

  LIMBENCH_DEVICE Number with(const Element& element) const { return {this->its_team(), element}; }

  // Powers and points make calls, which cost a few moves each and keep their code short.
  LIMBENCH_OUTLINED static Number called_mul(Number a, Number b) { return a * b; }
  LIMBENCH_OUTLINED static Number called_sqr(Number a) { return a.sqr(); }
  LIMBENCH_OUTLINED static Number called_load(Plain x, const team& crew) {
    return load(x.limb, crew);
  }
  LIMBENCH_OUTLINED static Plain called_plain(Number a) { return a.its_team().plain(a.element_); }
  LIMBENCH_OUTLINED static Plain called_inverse(Plain x) {
    const bool invertible = Inverter<words>::invert(x, Design::modulus());
    return limbench::select(invertible, x, Plain{});
  }

  template <class Integer>
  LIMBENCH_DEVICE static bool negative(Integer n) {
    return std::is_signed_v<Integer> && static_cast<i64>(n) < 0;
  }
  template <class Integer>
  LIMBENCH_DEVICE static u64 magnitude(Integer n) {
    return negative(n) ? 0 - static_cast<u64>(n) : static_cast<u64>(n);
  }

  template <class Integer>
  LIMBENCH_DEVICE static Number small(Integer n, const team& crew) {
    const u64 size = words > 1 ? magnitude(n) : magnitude(n) % Design::modulus()[0];
    const Limbs<2> both{{static_cast<u32>(size), static_cast<u32>(size >> 32)}};
    const Number x = called_load(both.template slice<words>(), crew);
    return select(negative(n), -x, x);
  }

  Element element_;
};

// The same as functions.
template <class Design, Needs kNeeds>
LIMBENCH_DEVICE Number<Design, kNeeds> sqr(const Number<Design, kNeeds>& a) {
  return a.sqr();
}
template <class Design, Needs kNeeds>
LIMBENCH_DEVICE Number<Design, kNeeds> inv(const Number<Design, kNeeds>& a) {
  return a.inv();
}
template <class Design, Needs kNeeds, class Exponent>
LIMBENCH_DEVICE Number<Design, kNeeds> pow(const Number<Design, kNeeds>& a,
                                           const Exponent& exponent) {
  return a.pow(exponent);
}
template <class Design, Needs kNeeds>
LIMBENCH_DEVICE Number<Design, kNeeds> pow(const Number<Design, kNeeds>& a, const u32* exponent,
                                           int count) {
  return a.pow(exponent, count);
}

}  // namespace limbench::exported
