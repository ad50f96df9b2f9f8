// A prime field in Montgomery form, with its results as values, so that formulas read as printed.
#pragma once

#include "limbench/runtime/error.hpp"
#include "modulus.hpp"

namespace limbench::gmp {

template <int Words>
class PrimeField {
 public:
  using Element = typename Modulus<Words>::Element;
  static constexpr int kLimbs = limbs_for(Words);

  explicit PrimeField(const Limbs<Words>& p)
      : modulus_(p), p_(Element::read(p.limb, Words)), one_(load(Limbs<Words>{1}.limb)) {
    r_cubed_ = load_number(load_number(one_));
  }

  // Each takes any plain integer of Words words.
  Element load(const u32* words) const { return modulus_.load_montgomery(words); }
  Element load_number(const Element& plain) const {
    Limbs<Words> words;
    plain.write(words.limb, Words);
    return load(words.limb);
  }
  bool is_reduced(const u32* words) const {
    return mpn_cmp(Element::read(words, Words), p_, kLimbs) < 0;
  }

  void store(u32* words, const Element& x) const { modulus_.store_montgomery(words, x); }
  Element plain(const Element& x) const { return mul(x, Element{1}); }

  const Element& modulus() const { return p_; }
  const Element& one() const { return one_; }
  static bool is_zero(const Element& x) { return x.length() == 0; }
  bool is_odd(const Element& x) const { return plain(x).limb[0] % 2 == 1; }
  static bool equal(const Element& a, const Element& b) { return mpn_cmp(a, b, kLimbs) == 0; }

  Element add(const Element& a, const Element& b) const {
    Element sum;
    modulus_.add(sum, a, b);
    return sum;
  }
  Element sub(const Element& a, const Element& b) const {
    Element difference;
    modulus_.sub(difference, a, b);
    return difference;
  }
  Element mul(const Element& a, const Element& b) const {
    Element product;
    modulus_.mul(product, a, b);
    return product;
  }
  Element sqr(const Element& a) const {
    Element square;
    modulus_.sqr(square, a);
    return square;
  }
  Element twice(const Element& a) const { return add(a, a); }
  Element thrice(const Element& a) const { return add(twice(a), a); }
  Element negate(const Element& a) const { return sub(Element{}, a); }

  // Takes x != 0. The plain inverse of x R is short of R / x by R^2.
  Element inverse(Element x) const {
    if (!modulus_.invert(x)) throw Error(LIMBENCH_BAD_REQUEST, "the curve's p or n is not a prime");
    return mul(x, r_cubed_);
  }

 private:
  Modulus<Words> modulus_;
  Element p_, one_, r_cubed_;
};

}  // namespace limbench::gmp
