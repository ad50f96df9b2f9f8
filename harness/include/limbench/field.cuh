// The field concept: all that an algorithm may ask of arithmetic modulo an odd p >= 3.
//
// A field variant is a class template over a Config, which the build generates:
//
//   Config::kWords           32-bit words of the plain integers that it loads and stores
//   Config::kBits            p < 2^kBits: exact when bound at compile time, else 32 * kWords
//   Config::kCompileTime     whether p is bound at compile time, and if so
//   Config::modulus()        p, as constexpr Limbs<kWords>
//   Config::kModulusPerItem  whether each item brings its own p
//   Config::KNOB             each knob of the manifest: an int, an enum, or another field's type
//
// The arithmetic is the same under either binding. The harness calls `prepare` in the compiler
// or on the host, and hands the result to the constructor in each thread.
//
// Ranges. An Element is valid if the field made it. Every function takes any valid elements and
// returns a valid one; what that means in limbs is the field's to state and to assert. Several
// elements may stand for one residue, so only `store` can tell whether two are equal.
//
// Lanes. With kLanes > 1, that many neighbouring threads hold one number, and an Element is this
// thread's share. All threads of the warp then make every call together, and the lanes of a
// group pass the same pointers and conditions.
//
// Refinements are optional. Four are concepts below. The others stand beside their users: loose
// sums in loose.cuh, halving in curves/arithmetic.cuh, and the tuning of exp in ops/exp.cuh.
#pragma once

#include <concepts>
#include <type_traits>

#include "limbench/lanes.cuh"
#include "limbench/limbs.cuh"

namespace limbench {

template <class F>
concept Field =
    std::is_trivially_copyable_v<typename F::Constants> &&
    requires(const F field, const typename F::Constants constants, const Limbs<F::kWords> p,
             const typename F::Element x, const u32* source, u32* target, bool condition) {
      // Threads for one number: 1, 2, 4, 8, 16 or 32.
      { F::kLanes } -> std::convertible_to<int>;
      // The internal form of x is x * 2^kRadixBits mod p, in limbs of kLimbBits. The checker aims
      // its edge patterns by these, so a field of another form gives the nearest.
      { F::kLimbBits } -> std::convertible_to<int>;
      { F::kRadixBits } -> std::convertible_to<int>;

      // constexpr, and for the host too. The constants outlive the field that is made of them.
      { F::prepare(p) } -> std::same_as<typename F::Constants>;
      F(constants);

      // Takes any integer of kWords words, below p or not.
      { field.load(source) } -> std::same_as<typename F::Element>;
      // Writes the canonical value, in [0, p). Each word is written by exactly one lane.
      field.store(target, x);

      { field.add(x, x) } -> std::same_as<typename F::Element>;
      { field.sub(x, x) } -> std::same_as<typename F::Element>;
      { field.mul(x, x) } -> std::same_as<typename F::Element>;
      { field.sqr(x) } -> std::same_as<typename F::Element>;
      // condition ? first : second, without a branch.
      { field.select(condition, x, x) } -> std::same_as<typename F::Element>;
    };

// A one-lane field whose method has a product apart from its reduction. These take any integers.
template <class F>
concept SeparateProduct = Field<F> && F::kLanes == 1 && requires(const Limbs<F::kWords> x) {
  { F::wide_mul(x, x) } -> std::same_as<Limbs<2 * F::kWords>>;
  { F::wide_sqr(x) } -> std::same_as<Limbs<2 * F::kWords>>;
};

template <class FirstMember, class SecondMember>
inline constexpr bool kOfOneClass = false;
template <class First, class Second, class Class>
inline constexpr bool kOfOneClass<First Class::*, Second Class::*> = true;

// A field with a shorter way from two plain integers to their canonical product than two loads, a
// product and a store. In Montgomery's form, a times b R gives a b at once.
// It does not pass to a derived class that loads or stores in a way of its own.
template <class F>
concept MultipliesWords = Field<F> && requires(const F field, const u32* source, u32* target) {
  field.mul_words(target, source, source);
  requires kOfOneClass<decltype(&F::mul_words), decltype(&F::load)>;
  requires kOfOneClass<decltype(&F::mul_words), decltype(&F::store)>;
};

// A field that a kernel can make for a modulus that it reads itself: kWords words, odd, from 3 up,
// and possibly far narrower than that. This is timed, so it should cost few multiplications.
template <class F>
concept BindsOnDevice = Field<F> && requires(const u32* modulus) {
  { F::bind(modulus) } -> std::same_as<F>;
};

// A field that can put off its reductions. Algorithms reach this through Deferred, which keeps
// the bounds.
//
// An Unreduced value of some degree and number of terms is a sum of that many products, each of
// `degree` elements and of either sign.
template <class F>
concept Deferring = Field<F> && requires(const F field, const typename F::Element x,
                                         const typename F::Unreduced u, int degree, int terms) {
  // constexpr: whether every such value is held exactly, and can be reduced.
  { F::can_defer(degree, terms) } -> std::same_as<bool>;
  { field.defer(x) } -> std::same_as<typename F::Unreduced>;
  { field.add_unreduced(u, u) } -> std::same_as<typename F::Unreduced>;
  { field.sub_unreduced(u, u) } -> std::same_as<typename F::Unreduced>;
  { field.mul_unreduced(u, u) } -> std::same_as<typename F::Unreduced>;
  // The degree tells the field how many factors of its radix the value carries.
  { field.template reduce<1>(u) } -> std::same_as<typename F::Element>;
};

// The canonical value of x, whole in every lane.
template <Field F>
LIMBENCH_DEVICE Limbs<F::kWords> plain(const F& field, const typename F::Element& x) {
  Limbs<F::kWords> value{};
  field.store(value.limb, x);
#pragma unroll
  for (int i = 0; i < F::kWords; ++i) value[i] = Lanes<F::kLanes>::merge(value[i]);
  return value;
}

template <Field F>
LIMBENCH_DEVICE typename F::Element from_word(const F& field, u32 word) {
  const Limbs<F::kWords> value{word};
  return field.load(value.limb);
}

}  // namespace limbench
