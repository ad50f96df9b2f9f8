// The set-up of a curve as a plan: from its number to its coefficients and its point.
#pragma once

#include "writer.hpp"

namespace limbench::edwards_ecm::programs {

// Suyama's curve with a = -1 for the multiple 2^63 + k of the point (20, 280) on
// w^2 = t^3 + 71 t^2 + 1560 t + 10800. harness/operations/ecm/suyama.py derives the formulas.
class SuyamaCurves {
 public:
  static constexpr const char* kName = "ecm-curves";
  static constexpr int kMostSlots = Writer::kTemporaries + 15;

  static void write(Writer& w, const limbench_request&) {
    w.input_bits(2);
    SuyamaCurves curves(w);
    curves.multiply();
    curves.convert();
  }

 private:
  static constexpr int kAlways = -1;  // in place of the bit of k on which a step depends

  explicit SuyamaCurves(Writer& w)
      : w_(w), t_(w.variable()), height_(w.variable()), z_(w.variable()) {}

  // The point is (t / z^2, height / z^3). Where an affine step would fail, z becomes 0 and stays
  // so.
  void multiply() {
    const auto constant = [&](u32 n) {
      const Variable kept = w_.variable();
      w_.run([&] { kept = w_.constant(n); });
      return kept;
    };
    const Variable t0 = constant(20), height0 = constant(280);
    const Variable a2 = constant(71), a4 = constant(1560);

    // Adds the point whose t is other / z^2, along a line of slope rise / (run z).
    const auto along_line = [&](int bit, Value a2zz, Value other, Value rise, Value run) {
      const Value run2 = sqr(run);
      const Value t = sqr(rise) - (a2zz + t_ + other) * run2;
      const Value height = rise * (t_ * run2 - t) - height_ * run * run2;
      const auto keep = [&](const Variable& target, Value value) {
        bit == kAlways ? w_.copy(target, value) : w_.copy_if(bit, target, value);
      };
      keep(z_, z_ * run);
      keep(t_, t);
      keep(height_, height);
    };
    const auto double_if = [&](int bit) {
      const Value zz = sqr(z_), a2zz = a2 * zz;
      const Value rise = (twice(t_ + a2zz) + t_) * t_ + a4 * sqr(zz);
      along_line(bit, a2zz, t_, rise, twice(height_));
    };

    // The multiple's bits from 63 up are 1, or 2 if k has that bit.
    w_.run([&] {
      t_ = t0;
      height_ = height0;
      z_ = w_.one();
      double_if(63);
    });
    const int doubling = w_.routine([&] { double_if(kAlways); });
    for (int bit = 62; bit >= 0; --bit) {
      w_.call(doubling);
      w_.run([&] {
        const Value zz = sqr(z_), other = t0 * zz;
        along_line(bit, a2 * zz, other, height_ - height0 * zz * z_, t_ - other);
      });
    }
  }

  // If the first inversion fails, sigma is 5 and the second fails too. All results are then 0.
  void convert() {
    const Variable inverse = w_.variable(), divisor = w_.variable(), sigma = w_.variable();
    const Variable d = w_.variable(), x = w_.variable(), y = w_.variable(), a = w_.variable();
    w_.run([&] { inverse = t_ * z_; });
    w_.invert(inverse, inverse);
    w_.run([&] {
      const Value one = w_.one(), five = w_.constant(5);
      const Value over_t = z_ * inverse, scaled = w_.constant(120) * z_ * over_t;
      sigma = five + scaled * z_;
      x = twice(sigma) * twice(scaled * height_ * over_t);

      const Value u = sqr(sigma) - five, v = twice(twice(sigma)), thrice_u = twice(u) + u;
      const Value under_d = sqr(v - u) * (v - u) * (thrice_u + v);
      const Value under_x = (sigma - one) * (sigma + five) * (u + twice(five));
      const Value u3 = sqr(u) * u, v3 = sqr(v) * v, uv = u * v;
      const Value both = under_d * under_x, rest = (u3 + v3) * uv;
      d = sqr(v + u) * (v + u) * (thrice_u - v) * under_x * rest;
      x = x * under_d * rest;
      y = (u3 - v3) * both * uv;
      divisor = both * rest;
      inverse = divisor;
    });
    w_.invert(inverse, inverse);
    w_.run([&] {
      for (const Variable& each : {d, x, y}) each = each * inverse;
      const Value unit = divisor * inverse;
      a = unit - twice(unit);
      sigma = sigma * unit;
    });
    for (const Variable& each : {d, x, y, a, sigma}) w_.output(each);
  }

  Writer& w_;
  Variable t_, height_, z_;
};

}  // namespace limbench::edwards_ecm::programs
