// An operation as data: a plan that the host writes once, and that every curve then follows.
//
// A curve keeps its elements in numbered slots of memory. A routine is a list of instructions on
// slots, without a branch. A plan is a list of phases, each of which calls routines, or does
// something that no instruction does, such as an inversion. So a machine that follows plans needs
// one copy of the product and one of the square, however long the formulas are.
#pragma once

#include <cstdint>
#include <vector>

#include "limbench/platform.cuh"

namespace limbench::edwards_ecm::programs {

using Slot = std::uint16_t;

// As an operand, the result of the instruction before. As a target, nowhere but there.
inline constexpr Slot kLast = 0xffff;

// copy_if writes its target only if the item's first input has the bit b. Its result is a.
enum class Op : std::uint16_t { add, sub, mul, sqr, copy, copy_if };

struct alignas(8) Instruction {
  Op op;
  Slot a, b;  // sqr and copy have kLast for b
  Slot target;

  LIMBENCH_ANYWHERE bool is_skipped(const u32* first_input) const {
    return op == Op::copy_if && (first_input[b / 32] >> b % 32 & 1) == 0;
  }
};

// The instructions from `twisted` on are needed only where a != -1, and do no harm elsewhere.
struct Routine {
  u32 begin, twisted, end;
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
    invert,        // target <- 1 / source, or 0; kLast is no target
    require_zero,  // the item is invalid unless source is 0
    note_twist,    // a = -1 if source is 0
  };

  Kind kind;
  Slot source = kLast, target = kLast;
  int column = 0;
  // Of `invert`: the gcd of source and the modulus becomes result 0, if that is still 1.
  bool reports = false;
  u64 begin = 0, end = 0;
};

struct Plan {
  std::vector<u32> input_words;  // without the modulus; 0 is the modulus's width
  u32 outputs = 0;
  int slots = 0;
  std::vector<Phase> phases;
  std::vector<std::uint16_t> calls;
  std::vector<Routine> routines;
  std::vector<Instruction> code;
  std::vector<Pair> pairs;
};

}  // namespace limbench::edwards_ecm::programs
