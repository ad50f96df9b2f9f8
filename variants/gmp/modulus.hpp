// Arithmetic modulo an odd p >= 3. A result may be written over an operand.
#pragma once

#include <cstdlib>

#include "limbench/modulus.cuh"
#include "number.hpp"

namespace limbench::gmp {

template <int Words>
class Modulus {
 public:
  static constexpr int kWords = Words;
  static constexpr int kLimbs = limbs_for(Words);
  using Element = Number<kLimbs>;

  explicit Modulus(const Limbs<Words>& p)
      : p_(Element::read(p.limb, Words)),
        length_(p_.length()),
        minus_inverse_(0 - word_inverse(p_.limb[0])) {
    Number<2 * kLimbs + 1> power{};
    power.limb[2 * kLimbs] = 1;
    r_squared_ = remainder(power);
  }

  // Each takes any integer of Words words.
  Element load(const u32* words) const {
    const Element x = Element::read(words, Words);
    return mpn_cmp(x, p_, kLimbs) < 0 ? x : remainder(x);
  }
  Element load_montgomery(const u32* words) const {
    Element x = Element::read(words, Words);
    mul(x, x, r_squared_);
    return x;
  }

  void store_montgomery(u32* words, Element x) const {
    Product wide{};
    mpn_copyi(wide, x, kLimbs);
    reduce(x, wide);
    x.write(words, Words);
  }

  void add(Element& sum, const Element& a, const Element& b) const {
    subtract_once(sum, mpn_add_n(sum, a, b, kLimbs));
  }

  void sub(Element& difference, const Element& a, const Element& b) const {
    if (mpn_sub_n(difference, a, b, kLimbs) != 0) mpn_add_n(difference, difference, p_, kLimbs);
  }

  // a b / R mod p, for any a and for b < p.
  void mul(Element& result, const Element& a, const Element& b) const {
    Product product;
    mpn_mul_n(product, a, b, kLimbs);
    reduce(result, product);
  }

  void sqr(Element& result, const Element& a) const {
    Product square;
    mpn_sqr(square, a, kLimbs);
    reduce(result, square);
  }

  // Takes a plain x. Returns whether it has an inverse, and if so leaves that in x.
  bool invert(Element& x) const {
    // mpn_gcdext destroys its operands, and gives the cofactor of the longer one alone.
    Number<kLimbs + 1> lifted, gcd, cofactor;
    Element p = p_;
    lifted.limb[kLimbs] = mpn_add_n(lifted, x, p, kLimbs);
    mp_size_t signed_length;
    const mp_size_t gcd_length =
        mpn_gcdext(gcd, cofactor, &signed_length, lifted, lifted.length(), p, length_);
    if (gcd_length != 1 || gcd.limb[0] != 1) return false;

    x = {};
    mpn_copyi(x, cofactor, std::abs(signed_length));
    if (signed_length < 0) mpn_sub_n(x, p_, x, kLimbs);
    return true;
  }

 private:
  using Product = Number<2 * kLimbs>;

  // Takes a product below pR, and destroys it. Each row parks its carry in the limb that it
  // cleared, so that one addition takes all the carries to the high half.
  void reduce(Element& result, Product& product) const {
    for (mp_ptr row = product.limb; row != product.limb + kLimbs; ++row) {
      *row = mpn_addmul_1(row, p_, kLimbs, *row * minus_inverse_);
    }
    subtract_once(result, mpn_add_n(result, product.limb + kLimbs, product, kLimbs));
  }

  // Takes top * R + x below 2p.
  void subtract_once(Element& x, mp_limb_t top) const {
    if (top != 0 || mpn_cmp(x, p_, kLimbs) >= 0) mpn_sub_n(x, x, p_, kLimbs);
  }

  template <int Size>
  Element remainder(const Number<Size>& x) const {
    Number<Size> quotient;
    Element rest{};
    mpn_tdiv_qr(quotient, rest, 0, x, Size, p_, length_);
    return rest;
  }

  Element p_;
  mp_size_t length_;
  mp_limb_t minus_inverse_;
  Element r_squared_;
};

}  // namespace limbench::gmp
