// A public multiple of an unknown point where a = 0, with one addition for every three doublings.
//
// glv.cuh makes k an Eisenstein integer k0 + k1 w. Windows on k0 and k1 apart take two additions
// each. Here it is written in base 8 as a whole, with a digit for each of the 64 residues. The six
// units +-w^j cost a point nothing, once its three abscissas are known, and they leave 11 digits to
// compute. At 256 bits that is 126 doublings and 42 additions, where `glv` has 128 and 65.
//
// No addition meets equal or opposite points. For that, 8t +- d would have to be a multiple of
// glv.cuh's u, where d is the digit and t the value of those so far. It is not 0, since d is not 0
// modulo 8. And it is shorter than |u| = sqrt(n), since k is shorter by far.
#pragma once

#include "formulas.cuh"
#include "glv.cuh"
#include "limbench/ptx/lockstep.cuh"
#include "limbench/ptx/prefetch.cuh"

namespace limbench::jacobian::eisenstein {

inline constexpr int kEntries = 11;

// The table's entries from 2 on are a walk from entry 1, which is 2. Its step starts as 1, and is
// multiplied by a unit on the way to each entry. It ends as 1, which is entry 0. With the norms:
//
//   1   2   3   4    3 - w   2 - w   1 - w   1 - 2w   1 - 3w   2 - 2w   3 - 2w
//   1   4   9   16   13      7       3       7        13       12       19
LIMBENCH_ANYWHERE constexpr int turns_before(int entry) {
  return entry == 4 ? 2 : entry == 5 || entry == 7 || entry >= 9;
}
LIMBENCH_ANYWHERE constexpr bool flips_before(int entry) { return entry == 5 || entry == 10; }

// It stands for +-w^turns times an entry, or for 0.
struct Digit {
  static constexpr u8 kNegative = 0x40, kNonzero = 0x80;
  u8 code;

  static constexpr Digit of(int entry, int turns, bool negative) {
    return {static_cast<u8>(entry | turns << 4 | negative * kNegative | kNonzero)};
  }

  LIMBENCH_DEVICE int entry() const { return code % 16; }
  LIMBENCH_DEVICE int turns() const { return code / 16 % 4; }
  LIMBENCH_DEVICE bool negative() const { return code & kNegative; }
  LIMBENCH_DEVICE bool nonzero() const { return code & kNonzero; }
};

// Word 8a + b is for the residue a + b w. Its bytes are the digit's code, and the digit's own two
// coordinates.
LIMBENCH_ANYWHERE constexpr Limbs<64> digits_by_residue() {
  Limbs<64> table{};
  const auto turn = [](int& a, int& b) { b = std::exchange(a, -b) - b; };
  const auto enter = [&](int entry, int a, int b) {
    for (int unit = 0; unit < 6; ++unit, turn(a, b), a = -a, b = -b) {
      table[8 * (a & 7) + (b & 7)] =
          Digit::of(entry, unit % 3, unit % 2).code | (a & 0xff) << 8 | (b & 0xff) << 16;
    }
  };
  int a = 2, b = 0, step_a = 1, step_b = 0;
  enter(1, a, b);
  for (int entry = 2; entry < kEntries; ++entry) {
    for (int i = 0; i < turns_before(entry); ++i) turn(step_a, step_b);
    if (flips_before(entry)) step_a = -step_a, step_b = -step_b;
    enter(entry, a += step_a, b += step_b);
  }
  enter(0, step_a, step_b);
  return table;
}

// The digits of a k whose absolute value is at most sqrt(3 n) / 2, for an n of OrderBits bits.
//
// What the lower digits leave for the top one is then within sqrt(12) + sqrt(19) / 7 of 0, so its
// norm is at most 16. Each such number is its residue's digit, or else 4 units and its opposite.
template <int OrderBits>
struct Digits {
  static constexpr int kCount = ceil_div(OrderBits - 4, 6) + 1;

  Digit at[kCount];

  // The coordinates are in two's complement.
  template <int H>
  LIMBENCH_DEVICE explicit Digits(Limbs<H> (&k)[2]) {
    // nvcc 13.0 silently leaves zeros in such a table if only its default constructor fills it.
    static constexpr Limbs<64> kTable = digits_by_residue();
    int carry_a = 0, carry_b = 0;
#pragma unroll 1
    for (int i = 0; i < kCount; ++i) {
      const int a = take_three_bits(k[0]) + carry_a, b = take_three_bits(k[1]) + carry_b;
      const u32 word = kTable[8 * (a & 7) + (b & 7)];
      at[i].code = word;
      carry_a = (a - static_cast<std::int8_t>(word >> 8)) >> 3;
      carry_b = (b - static_cast<std::int8_t>(word >> 16)) >> 3;
    }
    const i32 left_a = k[0][0] + carry_a, left_b = k[1][0] + carry_b;
    if (left_a != 0 || left_b != 0) {
      LIMBENCH_ASSERT(at[kCount - 1].entry() == 3);
      at[kCount - 1].code ^= Digit::kNegative;
    }
  }

 private:
  template <int H>
  LIMBENCH_DEVICE static int take_three_bits(Limbs<H>& x) {
    const int low = x[0] % 8;
#pragma unroll
    for (int i = 0; i + 1 < H; ++i) x[i] = x[i] >> 3 | x[i + 1] << 29;
    x[H - 1] = static_cast<i32>(x[H - 1]) >> 3;
    return low;
  }
};

// The digits' multiples of a point, as affine points of an isomorphic curve: see OddMultiples.
//
// It lies in the job's scratch memory. Local memory interleaves the words of a warp's threads, so
// threads that want different entries would fetch about six times the bytes that they use.
template <class Curve>
struct Table {
  using Affine = typename Curve::Point;
  using Element = typename Curve::Element;

  struct Entry {
    ops::TableEntry<Element> x[3], y;
  } entries[kEntries];
  // It leads back from that curve. The padding keeps each element in whole sectors of 32 bytes.
  struct alignas(32) {
    Element value;
  } z;

  // An entry costs 9M + 3S.
  LIMBENCH_DEVICE void fill(const Formulas<Curve>& group, const Affine& point,
                            const Element& beta) {
    const auto inner = group.inlined();
    const auto& field = inner.field;
    const Jacobian<Curve> doubled = group.twice(group.lift(point));
    Affine last{doubled.x, doubled.y}, step = scale<Curve>(group.field, point, doubled.z);
    // Until the second loop an entry has its own Z, and x[1] is the factor to the next one's.
#pragma unroll 1
    for (int i = 2; i < kEntries; ++i) {
#pragma unroll 1
      for (int turn = turns_before(i); turn > 0; --turn) step.x = field.mul(step.x, beta);
      if (flips_before(i)) step = inner.negate_if(true, step);
      const Element run = field.sub(last.x, step.x);
      Entry& entry = entries[i - 1];
      entry.x[0].value = last.x, entry.y.value = last.y, entry.x[1].value = run;
      const auto next = inner.add_on_one_z(step, run, field.sub(last.y, step.y));
      last = next.sum, step = next.first;
    }
    set(group.field, 0, step, beta);
    set(group.field, kEntries - 1, last, beta);
    Element factor = entries[kEntries - 2].x[1].value;
#pragma unroll 1
    for (int i = kEntries - 2;; --i) {
      set(field, i, scale<Curve>(field, {entries[i].x[0].value, entries[i].y.value}, factor), beta);
      if (i == 1) break;
      factor = field.mul(factor, entries[i - 1].x[1].value);
    }
    z.value = group.field.mul(factor, doubled.z);
  }

  template <class Group>
  LIMBENCH_DEVICE Affine get(const Group& group, Digit digit) const {
    // Copied whole, so that the loads are wide.
    const auto x = entries[digit.entry()].x[digit.turns()], y = entries[digit.entry()].y;
    return group.negate_if(digit.negative(), {x.value, y.value});
  }

  LIMBENCH_DEVICE void prefetch(Digit digit) const {
    ptx::prefetch(&entries[digit.entry()].x[digit.turns()]);
    ptx::prefetch(&entries[digit.entry()].y);
  }

 private:
  // The three abscissas add up to 0.
  template <class Field>
  LIMBENCH_DEVICE void set(const Field& field, int i, const Affine& point, const Element& beta) {
    const Element image = field.mul(point.x, beta);
    entries[i] = {{{point.x}, {image}, {field.sub(field.negate_if(true, point.x), image)}},
                  {point.y}};
  }
};

// On a GPU the whole block must make the call.
template <class Curve, int Count>
LIMBENCH_DEVICE Jacobian<Curve> multiply(const Formulas<Curve>& group,
                                         const typename Curve::Point& point,
                                         const Digit (&digits)[Count], const u32* beta,
                                         Table<Curve>& table) {
  using Group = Lanes<Curve::kLanes>;
  const auto& field = group.field;
  const auto inner = group.inlined();
  table.fill(group, point, field.load(beta));

  // The sum means nothing until a digit is not 0.
  Jacobian<Curve> sum = group.lift(table.get(inner, digits[Count - 1]));
  bool started = digits[Count - 1].nonzero();
#pragma unroll 1
  for (int i = Count - 2; i >= 0; --i) {
    ptx::lockstep();
    const Digit digit = digits[i];
    table.prefetch(digit);
#pragma unroll 1
    for (int bit = 0; bit < 3; ++bit) sum = inner.template twice<true>(sum);
    if (Group::anyone_needs(digit.nonzero())) {
      const auto next = inner.template add<true>(sum, table.get(inner, digit));
      sum = group.select(digit.nonzero(), next, sum);
    }
    if (Group::anyone_needs(!started)) {
      sum = group.select(started, sum, group.lift(table.get(inner, digits[i])));
      started |= digit.nonzero();
    }
  }
  sum.z = field.select(started, field.mul(sum.z, table.z.value), field.sub(sum.z, sum.z));
  return sum;
}

}  // namespace limbench::jacobian::eisenstein
