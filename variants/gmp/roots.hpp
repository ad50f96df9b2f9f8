// Square roots modulo an odd prime p = q 2^s + 1, by the method of Tonelli and Shanks.
//
// A root costs one power, and about s^2 / 4 squares more. That matters only for P-224, whose s
// is 96.
#pragma once

#include <array>
#include <optional>

#include "multiples.hpp"

namespace limbench::gmp {

template <int Words>
class SquareRoots {
  using Field = PrimeField<Words>;
  using Element = typename Field::Element;

 public:
  explicit SquareRoots(const Field& field) : f_(field), s_(mpn_scan1(field.modulus(), 1)) {
    // A prime's least non-residue is far smaller. The search must end for a composite too.
    constexpr int kMostTries = 1 << 12;
    Element candidate = f_.one();
    for (int i = 0; i < kMostTries; ++i) {
      candidate = f_.add(candidate, f_.one());
      unity_ = f_.mul(candidate, f_.sqr(half_power(candidate)));
      if (f_.equal(squared(unity_, s_ - 1), f_.negate(f_.one()))) return;
    }
    throw Error(LIMBENCH_BAD_REQUEST, "the curve's p is not a prime");
  }

  // Either root, or nothing if there is none.
  std::optional<Element> of(const Element& square) const {
    if (f_.is_zero(square)) return square;
    const Element power = half_power(square);
    // root^2 = square * excess, and `unity` has the order 2^bound.
    Element root = f_.mul(square, power), excess = f_.mul(root, power), unity = unity_;
    for (int bound = s_; !f_.equal(excess, f_.one());) {
      int order = 0;
      for (Element x = excess; order < bound && !f_.equal(x, f_.one()); x = f_.sqr(x)) ++order;
      if (order == bound) return std::nullopt;
      const Element factor = squared(unity, bound - order - 1);
      unity = f_.sqr(factor), bound = order;
      root = f_.mul(root, factor), excess = f_.mul(excess, unity);
    }
    return root;
  }

 private:
  Element squared(Element x, int times) const {
    while (times-- > 0) x = f_.sqr(x);
    return x;
  }

  // x^((q - 1) / 2), whose exponent is the bits of p above bit s, four at a time.
  Element half_power(const Element& x) const {
    constexpr int kWidth = 4;
    std::array<Element, 1 << kWidth> powers = {f_.one()};
    for (int i = 1; i < std::ssize(powers); ++i) powers[i] = f_.mul(powers[i - 1], x);
    Element power = f_.one();
    for (int window = ceil_div(32 * Words - s_ - 1, kWidth); window-- > 0;) {
      const int digit = bits_at(f_.modulus(), s_ + 1 + window * kWidth, kWidth);
      power = f_.mul(squared(power, kWidth), powers[digit]);
    }
    return power;
  }

  const Field& f_;
  int s_;
  Element unity_;  // of the order 2^s
};

}  // namespace limbench::gmp
