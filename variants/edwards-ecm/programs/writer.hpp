// Writing a plan in ordinary formulas. An operator computes nothing: it adds an instruction.
#pragma once

#include <bit>
#include <span>
#include <utility>

#include "limbench/runtime/request.hpp"
#include "plan.hpp"

namespace limbench::edwards_ecm::programs {

class Writer;

// A result within one routine, or whatever a variable holds when the value is used.
struct Value {
  Writer* writer;
  int id;
};

// A slot, which keeps its element from one routine to the next.
struct Variable : Value {
  explicit Variable(Value value) : Value(value) {}
  Variable(const Variable&) = default;
  inline void operator=(const Value& value) const;
  void operator=(const Variable& other) const { *this = static_cast<const Value&>(other); }

  Slot slot() const { return id; }
};

class Writer {
 public:
  // The first slots hold values that a routine needs again.
  static constexpr int kTemporaries = 16;

  // A phase is cut at about so many products, so that no launch is long.
  explicit Writer(u64 products_per_phase) : products_per_phase_(products_per_phase) {
    plan_.slots = kTemporaries;
    plan_.outputs = 1;
    add({.kind = Phase::Kind::begin, .target = variable().slot()});
  }
  Writer(const Writer&) = delete;

  Plan finish() { return std::move(plan_); }

  Variable variable() { return Variable({this, plan_.slots++}); }
  std::vector<Variable> variables(u64 count) {
    std::vector<Variable> made;
    while (made.size() < count) made.push_back(variable());
    return made;
  }

  Value one() { return {this, kTemporaries}; }

  // The next input column.
  Variable input() {
    const Variable x = variable();
    const int column = plan_.input_words.size();
    add({.kind = Phase::Kind::load, .target = x.slot(), .column = column});
    plan_.input_words.push_back(0);
    return x;
  }

  // The first input column, which is no element: `copy_if` reads its bits.
  void input_bits(u32 words) { plan_.input_words.push_back(words); }

  // The next result column. The first is the gcd.
  void output(const Variable& x) {
    add({.kind = Phase::Kind::store, .source = x.slot(), .column = int(plan_.outputs++)});
  }

  void invert(const Variable& x, const Variable& for_gcd) {
    add({.kind = Phase::Kind::invert, .source = for_gcd.slot(), .target = x.slot()});
  }
  void require_zero(const Variable& x) {
    add({.kind = Phase::Kind::require_zero, .source = x.slot()});
  }
  void note_twist(const Variable& x) { add({.kind = Phase::Kind::note_twist, .source = x.slot()}); }

  void accumulate(const Variable& product, std::span<const Pair> pairs) {
    const u64 first = plan_.pairs.size();
    plan_.pairs.insert(plan_.pairs.end(), pairs.begin(), pairs.end());
    const u64 phases = ceil_div<u64>(pairs.size(), products_per_phase_);
    for (u64 i = 0; i < phases; ++i) {
      add({.kind = Phase::Kind::accumulate,
           .target = product.slot(),
           .begin = first + pairs.size() * i / phases,
           .end = first + pairs.size() * (i + 1) / phases});
    }
  }

  // Makes a routine of the formulas that `write` evaluates.
  template <class Write>
  int routine(const Write& write) {
    twisted_ = -1;
    write();
    assemble();
    return routines_.size() - 1;
  }

  void call(int routine) {
    if (plan_.phases.back().kind != Phase::Kind::run || spent_ >= products_per_phase_) {
      add({.kind = Phase::Kind::run, .begin = plan_.calls.size()});
      spent_ = 0;
    }
    plan_.calls.push_back(routines_[routine].begin);
    plan_.phases.back().end = plan_.calls.size();
    spent_ += routines_[routine].products;
  }

  template <class Write>
  void run(const Write& write) {
    call(routine(write));
  }

  // The rest are for use within a routine.

  Value emit(Op op, int a, int b = kNone) {
    drafts_.push_back({op, a, b});
    return {this, kFirstResult + int(drafts_.size()) - 1};
  }

  void copy(const Variable& target, const Value& value) {
    drafts_.push_back({Op::copy, value.id, kNone, target.id});
  }

  void copy_if(Slot bit, const Variable& target, const Value& value) {
    drafts_.push_back({Op::copy_if, value.id, kNone, target.id, bit});
  }

  // What follows is needed only where a != -1.
  void where_twisted() { twisted_ = drafts_.size(); }

  Value constant(u32 n) {
    Value sum = one();
    for (int bit = std::bit_width(n) - 2; bit >= 0; --bit) {
      sum = emit(Op::add, sum.id, sum.id);
      if (n >> bit & 1) sum = emit(Op::add, sum.id, one().id);
    }
    return sum;
  }

 private:
  // An id is a slot, or from kFirstResult on the result of a draft.
  static constexpr int kNone = -1, kFirstResult = 1 << 16;

  struct Routine {
    u32 begin, products;
  };

  struct Draft {
    Op op;
    int a, b;
    int target = kNone;
    Slot bit = 0;
    int last_use = kNone;
  };

  void add(const Phase& phase) { plan_.phases.push_back(phase); }

  // A result gets a slot only if more than the next instruction needs it, and only until then.
  void assemble() {
    const int count = drafts_.size();
    for (int i = 0; i < count; ++i) {
      for (const int id : {drafts_[i].a, drafts_[i].b}) {
        if (id >= kFirstResult) drafts_[id - kFirstResult].last_use = i;
      }
    }
    std::vector<Instruction>& code = plan_.code;
    Routine made{u32(code.size()), 0};
    int busy_until[kTemporaries] = {};
    for (int i = 0; i < count; ++i) {
      Draft& draft = drafts_[i];
      if (i == twisted_) code.push_back(Instruction::of(Op::end_unless_twisted, kLast, kLast, 0));
      if (draft.target == kNone && draft.last_use > i + 1) {
        draft.target = 0;
        while (draft.target < kTemporaries && busy_until[draft.target] > i) ++draft.target;
        require(draft.target < kTemporaries, "a routine needs too many values at once");
        busy_until[draft.target] = draft.last_use;
      }
      const Slot target = draft.target == kNone ? kLast : draft.target;
      if (draft.op == Op::copy && i > 0 && draft.a == kFirstResult + i - 1 &&
          code.back().target() == kLast) {
        code.back().set_target(target);
      } else {
        const Slot b = draft.b == kNone ? draft.bit : operand(draft.b, i);
        code.push_back(Instruction::of(draft.op, target, operand(draft.a, i), b));
      }
      made.products +=
          (draft.op == Op::mul || draft.op == Op::sqr) && (twisted_ < 0 || i < twisted_);
    }
    code.push_back(Instruction::of(Op::end, kLast, kLast, 0));
    routines_.push_back(made);
    drafts_.clear();
  }

  Slot operand(int id, int user) const {
    if (user > 0 && id == kFirstResult + user - 1) return kLast;
    const int slot = id < kFirstResult ? id : drafts_[id - kFirstResult].target;
    const Draft* before = user > 0 ? &drafts_[user - 1] : nullptr;
    return before && before->target == slot && before->op != Op::copy_if ? kLast : slot;
  }

  u64 products_per_phase_, spent_ = 0;
  Plan plan_;
  std::vector<Routine> routines_;
  std::vector<Draft> drafts_;
  int twisted_ = -1;
};

inline void Variable::operator=(const Value& value) const { writer->copy(*this, value); }

inline Value operator+(Value a, Value b) { return a.writer->emit(Op::add, a.id, b.id); }
inline Value operator-(Value a, Value b) { return a.writer->emit(Op::sub, a.id, b.id); }
inline Value operator*(Value a, Value b) { return a.writer->emit(Op::mul, a.id, b.id); }
inline Value sqr(Value a) { return a.writer->emit(Op::sqr, a.id); }
inline Value twice(Value a) { return a + a; }

// The plan that Operation::write writes. The request's columns must be the plan's.
template <class Operation>
Plan plan_for(const limbench_request& request, u64 products_per_phase, u32 words, bool own_moduli) {
  Writer writer(products_per_phase);
  Operation::write(writer, request);
  Plan plan = writer.finish();
  static_assert(Operation::kMostSlots <= kLast);
  require(plan.slots <= Operation::kMostSlots, "a plan has more slots than it declares");
  std::vector<u32> inputs;
  for (const u32 own : plan.input_words) inputs.push_back(own != 0 ? own : words);
  if (own_moduli) inputs.push_back(words);
  require_columns(request, inputs, std::vector<u32>(plan.outputs, words));
  return plan;
}

// The input of either stage: the curve a x^2 + y^2 = 1 + d x^2 y^2, and a point that must lie on
// it.
struct InputCurve {
  Variable d, x, y, a;

  explicit InputCurve(Writer& w) : d(w.input()), x(w.input()), y(w.input()), a(w.input()) {
    const Variable off_by = w.variable();
    w.run([&] {
      const Value xx = sqr(x), yy = sqr(y);
      off_by = a * xx + yy - w.one() - d * xx * yy;
    });
    w.require_zero(off_by);
  }
};

}  // namespace limbench::edwards_ecm::programs
