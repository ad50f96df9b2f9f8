// An operation as data: a plan that the host writes once, and that every curve then follows.
//
// A curve keeps its elements in numbered slots of memory. A routine is a list of instructions on
// slots, without a branch. A plan is a list of phases, each of which calls routines, or does
// something that no instruction does, such as an inversion. So a machine that follows plans needs
// one copy of the product and one of the square, however long the formulas are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "limbench/platform.cuh"

namespace limbench::edwards_ecm::programs {

using Slot = std::uint16_t;

// As an operand, the result of the instruction before. As a target, nowhere but there.
inline constexpr Slot kLast = 0x3ff;

enum class Op : u32 {
  add,
  sub,
  mul,
  // These have no second operand.
  sqr,
  copy,
  copy_if,  // changes its target only if the item's first input has a certain bit
  // These end the routine: always, or where a = -1. What follows the second does no harm there.
  end,
  end_unless_twisted,
};

// One word, since a wide product leaves a thread few registers. Its fields are the target, a, b and
// two bits of the operation. Where there is no b, that field has the rest of the operation, and a
// bit.
struct Instruction {
  u32 word;

  static Instruction of(Op op, Slot target, Slot a, Slot b_or_bit) {
    const u32 code = static_cast<u32>(op), kind = std::min(code, kUnary);
    const u32 b = kind == kUnary ? code << 6 | b_or_bit : b_or_bit;
    return {kind << 30 | b << 20 | u32{a} << 10 | target};
  }

  void set_target(Slot slot) { word = (word & ~u32{kLast}) | slot; }

  LIMBENCH_ANYWHERE bool is_binary() const { return word >> 30 != kUnary; }
  LIMBENCH_ANYWHERE Op op() const { return Op(is_binary() ? word >> 30 : b() >> 6); }
  LIMBENCH_ANYWHERE u32 target() const { return word & kLast; }
  LIMBENCH_ANYWHERE u32 a() const { return word >> 10 & kLast; }
  LIMBENCH_ANYWHERE u32 b() const { return word >> 20 & kLast; }
  LIMBENCH_ANYWHERE bool finds_its_bit(const u32* input) const {
    return input[b() / 32 % 2] >> b() % 32 & 1;
  }

 private:
  static constexpr u32 kUnary = 3;
};

struct alignas(4) Pair {
  Slot giant, baby;
};

struct Phase {
  enum class Kind {
    begin,         // target <- 1, and so is the gcd
    load,          // target <- the input `column`
    store,         // the result `column` <- source
    run,           // the calls from `begin` to `end`
    accumulate,    // target <- target (giant - baby), for the pairs from `begin` to `end`
    invert,        // target <- 1 / target, or 0; the gcd, if it is still 1, <- gcd(source, m)
    require_zero,  // the item is invalid unless source is 0
    note_twist,    // a = -1 if source is 0
  };

  Kind kind;
  Slot source = kLast, target = kLast;
  int column = 0;
  u64 begin = 0, end = 0;
};

struct Plan {
  std::vector<u32> input_words;  // without the modulus; 0 is the modulus's width
  u32 outputs = 0;
  int slots = 0;
  std::vector<Phase> phases;
  std::vector<u32> calls;  // where each routine begins in the code
  std::vector<Instruction> code;
  std::vector<Pair> pairs;
};

}  // namespace limbench::edwards_ecm::programs
