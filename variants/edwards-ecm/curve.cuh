// A curve's columns, and what it keeps in memory between launches: the same amount for any B1.
#pragma once

#include <cstring>

#include "limbench/platform.cuh"

namespace limbench::edwards_ecm {

enum Input { kInputD, kInputX, kInputY, kInputA, kInputModulus };
enum Output { kOutputGcd, kOutputX, kOutputY };

// The point (x / z, y / z).
template <class Element>
struct Projective {
  Element x, y, z;
};

// a x^2 + y^2 - 1 - d x^2 y^2, for a point whose z is 1.
template <class F, class Element = typename F::Element>
LIMBENCH_DEVICE Element off_curve_by(const F& f, const Element& a, const Element& d,
                                     const Projective<Element>& point) {
  const Element xx = f.sqr(point.x), yy = f.sqr(point.y);
  return f.sub(f.add(f.mul(a, xx), yy), f.add(point.z, f.mul(d, f.mul(xx, yy))));
}

enum Slot {
  kX,
  kY,
  kZ,
  kA,
  kD,
  kNonUnit,  // with kInversionFailed: the first element that had no inverse
  kTable,    // the schedule's multiples of the point, from here on
};

template <class Schedule>
inline constexpr int kTableSlotsOf = Schedule::kSlotsPerEntry << (Schedule::kWidestWindow - 2);

enum Flag : u32 {
  kNotPlusOne = 1,   // a != 1
  kNotMinusOne = 2,  // a != -1
  kInversionFailed = 4,
  kInvalid = 8,
};

// One thread's share of its curve: a word of flags, and an element in each slot. The words of
// Interleave neighbouring threads alternate, so a warp reads whole lines.
template <class Element, int Interleave>
class Workspace {
  static constexpr int kElementWords = ceil_div(sizeof(Element), sizeof(u32));

 public:
  LIMBENCH_ANYWHERE static constexpr int words_for(int table_slots) {
    return 1 + (kTable + table_slots) * kElementWords;
  }

  LIMBENCH_DEVICE Workspace(u32* memory, int table_slots, u64 thread)
      : words_(memory + thread / Interleave * Interleave * words_for(table_slots) +
               thread % Interleave) {}

  LIMBENCH_DEVICE u32& flags() const { return words_[0]; }

  LIMBENCH_DEVICE Element get(int slot) const {
    u32 words[kElementWords];
#pragma unroll
    for (int i = 0; i < kElementWords; ++i) words[i] = start(slot)[i * Interleave];
    Element x;
    std::memcpy(&x, words, sizeof x);
    return x;
  }

  LIMBENCH_DEVICE void set(int slot, const Element& x) const {
    u32 words[kElementWords]{};
    std::memcpy(words, &x, sizeof x);
#pragma unroll
    for (int i = 0; i < kElementWords; ++i) start(slot)[i * Interleave] = words[i];
  }

  LIMBENCH_DEVICE Projective<Element> point() const { return {get(kX), get(kY), get(kZ)}; }

  LIMBENCH_DEVICE void set_point(const Projective<Element>& point) const {
    set(kX, point.x);
    set(kY, point.y);
    set(kZ, point.z);
  }

 private:
  LIMBENCH_DEVICE u32* start(int slot) const {
    return words_ + (1 + slot * kElementWords) * Interleave;
  }

  u32* words_;
};

}  // namespace limbench::edwards_ecm
