// The x-only Montgomery ladder, and the paper's schedule of its step, over any arithmetic.
//
// Source:  Antão, Bajard and Sousa 2012, Algorithm 1 and Table 1, for a = -3.
#pragma once

#include <algorithm>

#include "limbench/platform.cuh"

namespace limbench::ladder {

// (X : Z). Infinity is any with Z = 0 modulo p.
template <class Element>
struct Point {
  Element x, z;
};

// Two points that differ by G or -G.
template <class Element>
struct Rung {
  Point<Element> doubled, sum;
};

// Takes (infinity, G) to (k G, k G + G), for any k below 2^bits. `step(chosen, rung)`
// doubles the first and adds the two points of the second, in whichever order they come.
template <class Element, class Step>
LIMBENCH_DEVICE Rung<Element> climb(const u32* scalar, int bits, const Element& zero,
                                    const Element& one, const Element& x, const Step& step) {
  Rung<Element> rung{{one, zero}, {x, one}};
  const auto sum_if = [&](bool condition) {
    return Point<Element>{select(condition, rung.sum.x, rung.doubled.x),
                          select(condition, rung.sum.z, rung.doubled.z)};
  };
  // The point to double is the last sum wherever a bit differs from the one before it.
  u32 previous = 0;
#pragma unroll 1
  for (int word = (bits - 1) / 32; word >= 0; --word) {
    const u32 digits = scalar[word], changes = digits ^ (digits >> 1 | previous << 31);
    const int top = std::min(bits - 1 - 32 * word, 31);
#pragma unroll 1
    for (u32 place = u32{1} << top; place != 0; place >>= 1) {
      rung = step(sum_if(changes & place), rung);
    }
    previous = digits & 1;
  }
  return {sum_if(previous), sum_if(!previous)};
}

template <class Element>
struct Factors {
  Element left, right;
};

// Multiples of p that keep each subtraction of the schedule from going negative.
template <class Element>
struct Offsets {
  Element difference;  // A - B
  Element cubic;       // E + B - 3F
  Element sum;         // X_Q - 4D
  Element doubled;     // A - 8B
};

// Table 1. The arithmetic has add, sub and times, and `multiply` for a set of independent products.
// That reduces them in Type II (Table 4), and leaves them as they are in Type I (Table 2). A name
// is the paper's letter, with the number of the set that gives it that value.
template <class Arithmetic, class Element>
LIMBENCH_DEVICE Rung<Element> paper_step(const Arithmetic& in, const Offsets<Element>& offsets,
                                         const Element& b, const Element& x_g,
                                         const Point<Element>& chosen, const Rung<Element>& rung) {
  const auto multiply = [&]<int Count>(const Factors<Element>(&set)[Count]) {
    return in.multiply(set);
  };
  const auto subtract = [&](const Element& from, u32 count, const Element& x, const Element& lift) {
    return in.sub(in.add(from, lift), count == 1 ? x : in.times(count, x));
  };
  const auto& [x, z] = chosen;
  const auto& [p, q] = rung;

  const auto [a1, b1, c1, d1, e1, f1, h1] =
      multiply({{p.x, q.z}, {q.x, p.z}, {p.x, q.x}, {p.z, q.z}, {x, x}, {z, z}, {b, z}});
  const Element z_q = subtract(a1, 1, b1, offsets.difference), x_q = in.add(a1, b1);
  const Element c = in.add(c1, in.times(3, d1)), a = in.add(e1, in.times(3, f1));

  const auto [d2, x_q2, z_q2, a2, b2, e2, f2] =
      multiply({{d1, x_q}, {c, c}, {z_q, z_q}, {a, a}, {f1, h1}, {e1, x}, {x, f1}});
  const Element g = subtract(in.add(e2, b2), 3, f2, offsets.cubic);

  const auto [d3, z_q3, b3, f3] = multiply({{b, d2}, {x_g, z_q2}, {x, b2}, {z, g}});
  return {{subtract(a2, 8, b3, offsets.doubled), in.times(4, f3)},
          {subtract(x_q2, 4, d3, offsets.sum), z_q3}};
}

}  // namespace limbench::ladder
