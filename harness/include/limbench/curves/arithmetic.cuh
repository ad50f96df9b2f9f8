// What curve formulas ask of a field, on top of the field concept.
#pragma once

#include "limbench/inverse.cuh"
#include "limbench/ops/powers.cuh"
#include "limbench/positional.cuh"
#include "limbench/runtime/device.cuh"

namespace limbench::curves {

// A field that halves for the price of an addition.
template <class F>
concept Halving = requires(const F field, const typename F::Element x) {
  { field.half(x) } -> std::same_as<typename F::Element>;
};

// A field whose elements are single numbers below p: one that derives from PositionalField, as the
// function, which is never defined, finds out.
template <int N, class Method>
void positional(const PositionalField<N, Method>&);
template <class F>
concept Canonical = requires(const F field) { positional(field); };

enum class Inversion { divsteps, fermat };

// The field F, with the same rules for lanes. No branch or address here depends on an element.
//
// Products are called, which costs a few moves each, unless Inline asks otherwise. Ask only in an
// inner loop: nvcc's time grows faster than the square of the products in a kernel, and fifty take
// it minutes.
template <Field F, bool Inline = false>
class Arithmetic : public F {
 public:
  using Element = typename F::Element;
  using Plain = Limbs<F::kWords>;

  LIMBENCH_DEVICE Arithmetic(const F& field, const Plain& p) : F(field), p_(p) {}

  LIMBENCH_DEVICE Element mul(const Element& a, const Element& b) const {
    if constexpr (kCalled) return called_mul(a, b);
    return F::mul(a, b);
  }

  LIMBENCH_DEVICE Element sqr(const Element& a) const {
    if constexpr (kCalled) return called_sqr(a);
    return F::sqr(a);
  }

  LIMBENCH_DEVICE Element add(const Element& a, const Element& b) const {
    if constexpr (kEmulated) return called_add(a, b);
    return F::add(a, b);
  }

  LIMBENCH_DEVICE Element sub(const Element& a, const Element& b) const {
    if constexpr (kEmulated) return called_sub(a, b);
    return F::sub(a, b);
  }

  LIMBENCH_DEVICE Element load(const u32* words) const {
    if constexpr (kCalled) return called_load(words);
    return F::load(words);
  }

  LIMBENCH_DEVICE void store(u32* words, const Element& a) const {
    if constexpr (kCalled) return called_store(words, a);
    F::store(words, a);
  }

  // The canonical value, whole in every lane.
  LIMBENCH_DEVICE Plain plain(const Element& a) const {
    if constexpr (kCalled) return called_plain(a);
    return limbench::plain(base(), a);
  }

  LIMBENCH_DEVICE Element twice(const Element& a) const { return add(a, a); }

  LIMBENCH_DEVICE Element one() const {
    if constexpr (Canonical<F> && F::kRadixBits == 0) return Element{1};
    return load(Plain{1}.limb);
  }

  LIMBENCH_DEVICE Element negate_if(bool condition, const Element& a) const {
    if constexpr (Canonical<F>) {
      return F::select(condition, sub(Element{}, a), a);
    } else {
      return F::select(condition, sub(sub(a, a), a), a);
    }
  }

  LIMBENCH_DEVICE bool is_zero(const Element& a) const {
    if constexpr (Canonical<F>) {
      return all_zero(a);
    } else {
      return all_zero(plain(a));
    }
  }

  LIMBENCH_DEVICE bool is_odd(const Element& a) const { return plain(a)[0] % 2 == 1; }

  // For a prime p. Zero stays zero.
  template <Inversion Method = Inversion::divsteps>
  LIMBENCH_DEVICE Element inverse(Element a) const {
    if constexpr (Method == Inversion::fermat) {
      const Plain exponent = sub_cc(p_, Plain{2});
      return ops::binary_power(base(), a, {exponent.limb, F::kWords});
    } else {
      return load(called_inverse(plain(a), p_).limb);
    }
  }

  LIMBENCH_DEVICE static bool all_zero(const Plain& x) {
    u32 any = 0;
#pragma unroll
    for (int i = 0; i < F::kWords; ++i) any |= x[i];
    return any == 0;
  }

  // Whether the plain integer x is below the modulus.
  LIMBENCH_DEVICE bool is_reduced(const Plain& x) const {
    sub_cc(x, p_);
    return ptx::subc(0, 0) != 0;
  }

 private:
  // Products over 256 bits are called whatever Inline says, unless the field declares
  // kInlinesProducts. So are those over eight lanes. On the host back end so is a sum, since each
  // of its links emulates the flag.
  static constexpr bool kShort = F::kWords <= 8 || requires { requires F::kInlinesProducts; };
  static constexpr bool kEmulated = kKernelDevice == LIMBENCH_ON_EMULATOR;
  static constexpr bool kCalled = !Inline || !kShort || F::kLanes > 8 || kEmulated;

  LIMBENCH_OUTLINED Element called_add(Element a, Element b) const { return F::add(a, b); }
  LIMBENCH_OUTLINED Element called_sub(Element a, Element b) const { return F::sub(a, b); }
  LIMBENCH_OUTLINED Element called_mul(Element a, Element b) const { return F::mul(a, b); }
  LIMBENCH_OUTLINED Element called_sqr(Element a) const { return F::sqr(a); }
  LIMBENCH_OUTLINED Element called_load(const u32* words) const { return F::load(words); }
  LIMBENCH_OUTLINED void called_store(u32* words, Element a) const { F::store(words, a); }
  LIMBENCH_OUTLINED Plain called_plain(Element a) const { return limbench::plain(base(), a); }

  LIMBENCH_OUTLINED static Plain called_inverse(Plain x, Plain p) {
    Inverter<F::kWords>::invert(x, p);
    return x;
  }

  LIMBENCH_DEVICE const F& base() const { return *this; }

  Plain p_;
};

}  // namespace limbench::curves
