// A point of y^2 = x^3 + a x + b, in the subgroup of odd prime order n.
//
// Source:          Renes, Costello and Batina 2016, "Complete addition formulas for prime order
//                  elliptic curves". One law adds any two points, so nothing here branches.
// Representation:  (X : Y : Z) is (X / Z, Y / Z), and (0 : Y : 0) is infinity. (0 : 0 : 0) is an
//                  invalid point, and the law makes the same of every sum with it.
// Cost:            14 products to add, and 13 to double. With a = 0, 9 to double; with an a that
//                  is neither 0 nor -3, three more for each. Each call also converts its constants.
#pragma once

#include "limbench/export/number.cuh"

namespace limbench::exported {

enum class Coefficient { any, zero, minus_three };

template <class Number, class Curve>
class Point {
  using Plain = Limbs<Number::words>;
  using team = typename Number::team;

 public:
  static constexpr int scalar_words = Curve::kScalarWords;

  // `Point p{};` is invalid.
  Point() = default;

  LIMBENCH_DEVICE static Point infinity(const team& crew = team::implied()) {
    return {Number::zero(crew), Number::one(crew), Number::zero(crew)};
  }

  LIMBENCH_DEVICE static Point generator(const team& crew = team::implied()) {
    return {Number::called_load(Curve::gx(), crew), Number::called_load(Curve::gy(), crew),
            Number::one(crew)};
  }

  // (0, 0) is infinity. A point is invalid unless its coordinates are below p, it is on the curve,
  // and it is in the subgroup. Where there is a cofactor, that takes a multiplication by n.
  LIMBENCH_DEVICE static Point load(const u32* x_words, const u32* y_words,
                                    const team& crew = team::implied()) {
    const Plain plain_x = Plain::read(x_words), plain_y = Plain::read(y_words);
    const Number x = Number::called_load(plain_x, crew), y = Number::called_load(plain_y, crew);
    const Law law(crew);
    const Number b = Number::called_load(Curve::b(), crew);
    const Point point{x, y, Number::one(crew)};
    bool valid = square(y) == times(square(x), x) + law.times_a(x) + b;
    if constexpr (Curve::kHasCofactor) valid &= point.mul(Curve::n().limb).is_infinity();
    const bool origin = x.is_zero() & y.is_zero();
    const bool reduced = is_reduced(plain_x) & is_reduced(plain_y);
    return select(reduced & (valid | origin), select(origin, infinity(crew), point), invalid(crew));
  }

  // Writes the affine coordinates, and returns whether there are any. Infinity is written as
  // (0, 0), and an invalid point with every bit set, so `load` reads both back as they were.
  LIMBENCH_DEVICE bool store(u32* x_words, u32* y_words) const {
    const Number scale = z_.inv();
    const Plain x = Number::called_plain(times(x_, scale));
    const Plain y = Number::called_plain(times(y_, scale));
    const u32 fill = 0 - u32{!is_valid()};
#pragma unroll
    for (int i = 0; i < Number::words; ++i) x_words[i] = x[i] | fill, y_words[i] = y[i] | fill;
    return !z_.is_zero();
  }

  // No point of odd order has Y = 0.
  LIMBENCH_DEVICE bool is_valid() const { return !y_.is_zero(); }
  LIMBENCH_DEVICE bool is_infinity() const { return is_valid() & z_.is_zero(); }

  LIMBENCH_DEVICE friend Point operator+(const Point& p, const Point& q) {
    return Law(p.x_.its_team()).add(p, q);
  }
  LIMBENCH_DEVICE friend Point operator-(const Point& p, const Point& q) { return p + -q; }
  LIMBENCH_DEVICE Point operator-() const { return {x_, -y_, z_}; }
  LIMBENCH_DEVICE Point& operator+=(const Point& q) { return *this = *this + q; }
  LIMBENCH_DEVICE Point& operator-=(const Point& q) { return *this = *this - q; }
  LIMBENCH_DEVICE Point twice() const { return Law(x_.its_team()).twice(*this); }

  // By any scalar of `count` words, which may be secret.
  LIMBENCH_DEVICE Point mul(const u32* scalar, int count = scalar_words) const {
    const Law law(x_.its_team());
    const Point product = by_windows(
        infinity(x_.its_team()), *this, scalar, count, [&](const Point& p) { return law.twice(p); },
        [&](const Point& p, const Point& q) { return law.add(p, q); });
    return select(is_valid(), product, invalid(x_.its_team()));
  }

  // An invalid point equals none.
  LIMBENCH_DEVICE friend bool operator==(const Point& p, const Point& q) {
    const bool same_x = times(p.x_, q.z_) == times(q.x_, p.z_);
    const bool same_y = times(p.y_, q.z_) == times(q.y_, p.z_);
    return same_x & same_y & p.is_valid() & q.is_valid();
  }
  LIMBENCH_DEVICE friend bool operator!=(const Point& p, const Point& q) { return !(p == q); }

  LIMBENCH_DEVICE static Point select(bool condition, const Point& p, const Point& q) {
    return {Number::select(condition, p.x_, q.x_), Number::select(condition, p.y_, q.y_),
            Number::select(condition, p.z_, q.z_)};
  }

 private:
  LIMBENCH_DEVICE Point(const Number& x, const Number& y, const Number& z) : x_(x), y_(y), z_(z) {}

  LIMBENCH_DEVICE static Point invalid(const team& crew) {
    return {Number::zero(crew), Number::zero(crew), Number::zero(crew)};
  }

  LIMBENCH_DEVICE static bool is_reduced(const Plain& x) {
    Plain p;
    Number::store_modulus(p.limb);
    sub_cc(x, p);
    return ptx::subc(0, 0) != 0;
  }

  LIMBENCH_DEVICE static Number times(const Number& a, const Number& b) {
    return Number::called_mul(a, b);
  }
  LIMBENCH_DEVICE static Number square(const Number& a) { return Number::called_sqr(a); }
  LIMBENCH_DEVICE static Number two(const Number& a) { return a + a; }
  LIMBENCH_DEVICE static Number three(const Number& a) { return a + a + a; }

  // The group law, with its constants in the internal form.
  class Law {
   public:
    LIMBENCH_DEVICE explicit Law(const team& crew)
        : three_b_(Number::called_load(Curve::three_b(), crew)),
          a_(Curve::kA == Coefficient::any ? Number::called_load(Curve::a(), crew)
                                           : Number::zero(crew)) {}

    LIMBENCH_DEVICE Number times_a(const Number& x) const {
      if constexpr (Curve::kA == Coefficient::zero) {
        return a_;
      } else if constexpr (Curve::kA == Coefficient::minus_three) {
        return -three(x);
      } else {
        return times(a_, x);
      }
    }

    // xy stands for X1 Y2 + X2 Y1, and so on.
    LIMBENCH_OUTLINED Point add(Point p, Point q) const {
      const Number xx = times(p.x_, q.x_), yy = times(p.y_, q.y_), zz = times(p.z_, q.z_);
      const Number xy = times(p.x_ + p.y_, q.x_ + q.y_) - xx - yy;
      const Number xz = times(p.x_ + p.z_, q.x_ + q.z_) - xx - zz;
      const Number yz = times(p.y_ + p.z_, q.y_ + q.z_) - yy - zz;
      const Terms t = terms(xx, yy, zz, xz);
      return sum(t, xy, yz, times(yz, t.more) + times(xy, t.slope));
    }

    // On the curve, the Z of a doubling comes to 8 Y^3 Z.
    LIMBENCH_OUTLINED Point twice(Point p) const {
      const Number yy = square(p.y_), zz = square(p.z_);
      const Number xy = two(times(p.x_, p.y_)), yz = two(times(p.y_, p.z_));
      const Number yy4 = two(two(yy)), z = times(yz, yy4);
      if constexpr (Curve::kA == Coefficient::zero) {
        const Number shift = times(three_b_, zz), less = yy - three(shift);
        return {times(xy, less), times(less, yy + shift) + two(times(yy4, shift)), z};
      } else {
        return sum(terms(square(p.x_), yy, zz, two(times(p.x_, p.z_))), xy, yz, z);
      }
    }

   private:
    struct Terms {
      Number less, more, slope, cross;
    };

    LIMBENCH_DEVICE Terms terms(const Number& xx, const Number& yy, const Number& zz,
                                const Number& xz) const {
      Number shift = times(three_b_, zz), slope = three(xx), cross = times(three_b_, xz);
      if constexpr (Curve::kA != Coefficient::zero) {
        const Number a_zz = times_a(zz);
        shift += times_a(xz);
        slope += a_zz;
        cross += times_a(xx - a_zz);
      }
      return {yy - shift, yy + shift, slope, cross};
    }

    LIMBENCH_DEVICE static Point sum(const Terms& t, const Number& xy, const Number& yz,
                                     const Number& z) {
      return {times(xy, t.less) - times(yz, t.cross),
              times(t.slope, t.cross) + times(t.more, t.less), z};
    }

    Number three_b_, a_;
  };

  Number x_, y_, z_;
};

}  // namespace limbench::exported
