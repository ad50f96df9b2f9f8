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

enum class Op : u8 { add, sub, mul, sqr, copy };

struct alignas(8) Instruction {
  static constexpr u8 kAlways = 0xff;

  Op op;
  u8 bit;     // the target is written only if the item's first input has this bit
  Slot a, b;  // sqr and copy have kLast for b
  Slot target;

  LIMBENCH_ANYWHERE bool writes(const u32* first_input) const {
    return target != kLast && (bit == kAlways || first_input[bit / 32] >> bit % 32 & 1);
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
