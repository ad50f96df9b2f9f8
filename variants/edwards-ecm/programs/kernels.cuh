// The kernels that follow a plan's phases.
//
// Those over the field give each thread its own slots, even a spare thread that repeats the last
// curve. The others work on plain integers, with a thread for each curve whatever the field is.
#pragma once

#include <cstring>

#include "limbench/inverse.cuh"
#include "limbench/ptx/prefetch.cuh"
#include "limbench/teams.cuh"
#include "plan.hpp"

namespace limbench::edwards_ecm::programs {

// One thread's share of each slot. A warp's threads take turns in pieces of up to 16 bytes, so it
// reads whole lines with few instructions.
template <class Element>
class Slots {
 public:
  static constexpr int kWords = ceil_div(sizeof(Element), sizeof(u32));

  LIMBENCH_DEVICE Slots(u32* memory, int count) {
    const u64 thread = ptx::thread_in_grid();
    pieces_ = reinterpret_cast<Piece*>(memory) + thread / kWarpThreads * count * kSlotPieces +
              thread % kWarpThreads;
  }

  LIMBENCH_DEVICE Element get(u32 slot) const {
    Piece pieces[kPieces];
#pragma unroll
    for (int i = 0; i < kPieces; ++i) pieces[i] = start(slot)[i * kWarpThreads];
    Element x;
    std::memcpy(&x, pieces, sizeof x);
    return x;
  }

  LIMBENCH_DEVICE void set(u32 slot, const Element& x) const {
    Piece pieces[kPieces]{};
    std::memcpy(pieces, &x, sizeof x);
#pragma unroll
    for (int i = 0; i < kPieces; ++i) start(slot)[i * kWarpThreads] = pieces[i];
  }

  // Between them, the warp's threads ask for every line of the slot.
  LIMBENCH_DEVICE void prefetch(u32 slot) const {
    const int lane = ptx::thread_in_block() % kWarpThreads;
    const u32* own = (start(slot) - lane)->word + lane * kWords;
#pragma unroll
    for (int i = 0; i < kWords; i += 32) ptx::prefetch(own + i);
  }

 private:
  static constexpr int kPieceWords = kWords % 4 == 0 ? 4 : kWords % 2 == 0 ? 2 : 1;
  static constexpr int kPieces = kWords / kPieceWords, kSlotPieces = kPieces * kWarpThreads;

  struct alignas(sizeof(u32) * kPieceWords) Piece {
    u32 word[kPieceWords];
  };

  LIMBENCH_DEVICE Piece* start(u32 slot) const { return pieces_ + slot * kSlotPieces; }

  Piece* pieces_;
};

// Nothing here is secret, so a field may add in a time that depends on the operands.
template <class F, class Element>
LIMBENCH_DEVICE Element sum(const F& f, const Element& a, const Element& b) {
  if constexpr (requires { f.public_add(a, b); }) {
    return f.public_add(a, b);
  } else {
    return f.add(a, b);
  }
}

template <class F, class Element>
LIMBENCH_DEVICE Element difference(const F& f, const Element& a, const Element& b) {
  if constexpr (requires { f.public_sub(a, b); }) {
    return f.public_sub(a, b);
  } else {
    return f.sub(a, b);
  }
}

// What all the kernels of a job know.
template <Field F, class Moduli>
struct Machine {
  using Field = F;

  Moduli moduli;
  u32* memory;
  int slots;
  u32* plain[2];  // integers for each curve, on their way between the two kinds of kernel
  u8* twisted;    // whether each curve has a != -1
  Batch batch;
};

// Self::run(field, slots, item) is what it does for a curve.
template <class Machine, class Self>
struct FieldKernel : Team<typename Machine::Field>::Traits {
  using F = typename Machine::Field;

  Machine machine;

  LIMBENCH_DEVICE void operator()() const {
    const typename Team<F>::Item item(machine.batch);
    if (item.absent()) return;
    const F field{machine.moduli.field(machine.batch, item.row())};
    const Slots<typename F::Element> slots(machine.memory, machine.slots);
    static_cast<const Self*>(this)->run(field, slots, item);
  }

  template <class Item>
  LIMBENCH_DEVICE u64 source_of(const Item& item) const {
    return std::min(item.row(), machine.batch.count - 1);
  }
};

template <class Machine>
struct LoadKernel : FieldKernel<Machine, LoadKernel<Machine>> {
  const u32* column;
  Slot target;

  template <class F, class Slots, class Item>
  LIMBENCH_DEVICE void run(const F& f, const Slots& slots, const Item& item) const {
    slots.set(target, f.load(column + this->source_of(item) * F::kWords));
  }
};

template <class Machine>
struct StoreKernel : FieldKernel<Machine, StoreKernel<Machine>> {
  u32* column;
  Slot source;

  template <class F, class Slots, class Item>
  LIMBENCH_DEVICE void run(const F& f, const Slots& slots, const Item& item) const {
    f.store(column + item.row() * F::kWords, slots.get(source));
  }
};

// Calls routines. The last result stays in registers.
template <class Machine>
struct RoutinesKernel : FieldKernel<Machine, RoutinesKernel<Machine>> {
  const u32* calls;
  u32 call_count;
  const Instruction* code;

  template <class F, class Slots, class Item>
  LIMBENCH_DEVICE void run(const F& f, const Slots& slots, const Item& item) const {
    const bool twisted = Team<F>::anyone_needs(this->machine.twisted[this->source_of(item)]);
    typename F::Element x{};
    u32 call = 0, at = calls[0];
    Instruction next = code[at];
#pragma unroll 1
    while (true) {
      const Instruction now = next;
      next = code[++at];
      if (now.is_binary()) {
        const auto y = now.b() == kLast ? x : slots.get(now.b());
        if (now.a() != kLast) x = slots.get(now.a());
        x = now.op() == Op::mul   ? f.mul(x, y)
            : now.op() == Op::add ? sum(f, x, y)
                                  : difference(f, x, y);
      } else {
        if (now.a() != kLast) x = slots.get(now.a());
        if (now.op() == Op::sqr) {
          x = f.sqr(x);
        } else if (now.op() == Op::copy_if) {
          // No thread leaves the others here, or the assembler would guard every vote of a product.
          x = f.select(now.finds_its_bit(item.input(0)), x, slots.get(now.target()));
        } else if (now.op() == Op::end || (now.op() == Op::end_unless_twisted && !twisted)) {
          if (++call == call_count) return;
          next = code[at = calls[call]];
        }
      }
      if (now.target() != kLast) slots.set(now.target(), x);
    }
  }
};

// Nearly all of stage 2.
template <class Machine>
struct PairsKernel : FieldKernel<Machine, PairsKernel<Machine>> {
  const Pair *begin, *end;
  Slot target;

  template <class F, class Slots, class Item>
  LIMBENCH_DEVICE void run(const F& f, const Slots& slots, const Item&) const {
    auto product = slots.get(target);
    Pair next = *begin;
#pragma unroll 1
    for (const Pair* pair = begin; pair != end;) {
      const auto factor = difference(f, slots.get(next.giant), slots.get(next.baby));
      next = *++pair;
      slots.prefetch(pair[1].baby);
      product = f.mul(product, factor);
    }
    slots.set(target, product);
  }
};

// Self::run(row, plain) is what it does for a curve: with two lanes, for each of its integers.
template <class Machine, class Self, int LaneCount = 1>
struct PlainKernel : KernelTraits<LaneCount> {
  static constexpr int kWords = Machine::Field::kWords;
  static constexpr int kBlockThreads = kWarpThreads;  // a wave of wide curves is few threads
  static constexpr bool kCooperates = false;

  Machine machine;

  LIMBENCH_DEVICE void operator()() const {
    const u64 row = ptx::thread_in_grid() / LaneCount;
    const int lane = ptx::thread_in_grid() % LaneCount;
    if (row >= machine.batch.count) return;
    static_cast<const Self*>(this)->run(row, machine.plain[lane] + row * kWords);
  }

  LIMBENCH_DEVICE u32* gcd(u64 row) const { return machine.batch.outputs[0].data + row * kWords; }

  LIMBENCH_DEVICE static bool equals(const u32* words, u32 small) {
    u32 difference = words[0] ^ small;
    for (int i = 1; i < kWords; ++i) difference |= words[i];
    return difference == 0;
  }
};

// Sets the status, and makes both the gcd and the plain integer 1.
template <class Machine>
struct BeginKernel : PlainKernel<Machine, BeginKernel<Machine>> {
  LIMBENCH_DEVICE void run(u64 row, u32* plain) const {
    const Machine& machine = this->machine;
    for (int i = 0; i < this->kWords; ++i) plain[i] = this->gcd(row)[i] = i == 0;
    machine.twisted[row] = false;
    const bool usable = machine.moduli.usable(machine.batch, row);
    Item<1>(machine.batch).finish(usable ? LIMBENCH_ITEM_OK : LIMBENCH_ITEM_INVALID);
  }
};

// Marks each curve whose plain integer is not 0.
template <class Machine>
struct MarkKernel : PlainKernel<Machine, MarkKernel<Machine>> {
  u8* marks;
  u8 mark;

  LIMBENCH_DEVICE void run(u64 row, u32* plain) const {
    if (!this->equals(plain, 0)) marks[row] = mark;
  }
};

// The first integer gives the gcd, and the second is inverted. Each takes milliseconds at 4096
// bits, in which the GPU is all but idle, so they go side by side.
template <class Machine>
struct InvertKernel : PlainKernel<Machine, InvertKernel<Machine>, 2> {
  LIMBENCH_DEVICE void run(u64 row, u32* plain) const {
    constexpr int N = Machine::Field::kWords;
    const u32* modulus = this->machine.moduli.words(this->machine.batch, row);
    Limbs<N> x = Limbs<N>::read(plain), divisor;
    const bool invertible = Inverter<N>::invert(x, Limbs<N>::read(modulus), &divisor);
    if (Lanes<2>::index() == 1) {
      select(invertible, x, Limbs<N>{}).write(plain);
    } else if (this->equals(this->gcd(row), 1)) {
      divisor.write(this->gcd(row));
    }
  }
};

}  // namespace limbench::edwards_ecm::programs
