// The four kernels of stage 1: start; a table and the steps for each block of the scalar; finish.
#pragma once

#include <type_traits>

#include "curve.cuh"
#include "divisor.cuh"
#include "limbench/ptx/lockstep.cuh"
#include "limbench/runtime/job.cuh"
#include "limbench/teams.cuh"
#include "moduli.cuh"
#include "scalar.hpp"

namespace limbench::edwards_ecm {

// What all the kernels of a job know.
template <Field F, class Moduli, template <class, class> class AnySchedule>
struct Curves {
  using Field = F;
  using Space = Workspace<typename F::Element, kWarpThreads>;
  template <class Arithmetic>
  using Schedule = AnySchedule<Arithmetic, Space>;
  using Shape = Schedule<F>;
  static constexpr int kTableSlots = kTableSlotsOf<Shape>;

  Moduli moduli;
  u32* memory;
  Batch batch;

  LIMBENCH_DEVICE Space space(u64 row) const {
    return {memory, kTableSlots, row * F::kLanes + Lanes<F::kLanes>::index()};
  }
};

// A schedule takes shortcuts for a = 1 and a = -1. Over a block-wide field, a block takes them as
// one.
template <class F, class Space>
LIMBENCH_DEVICE void agree_on_shortcuts(const Space& space) {
  if constexpr (BlockWide<F>) {
    for (const u32 flag : {kNotPlusOne, kNotMinusOne}) {
      if (Team<F>::anyone_needs(space.flags() & flag)) space.flags() |= flag;
    }
  }
}

// A kernel that does a small share of the work. It calls its field's functions, and so compiles in
// a fraction of the time. Self::run(item, field, space, row) is what it does for a curve.
template <class Curves, class Self>
struct MinorKernel : Team<typename Curves::Field>::Traits {
  using F = Outlined<typename Curves::Field>;
  using Element = typename F::Element;
  using Space = typename Curves::Space;
  using Item = typename Team<F>::Item;

  Curves curves;

  LIMBENCH_DEVICE void operator()() const {
    const Item item(curves.batch);
    if (item.absent()) return;
    const u64 row = item.row();
    const F field(curves.moduli.field(curves.batch, row));
    static_cast<const Self*>(this)->run(item, field, curves.space(row), row);
  }
};

// Loads the curve, and checks that its point lies on it.
template <class Curves>
struct StartKernel : MinorKernel<Curves, StartKernel<Curves>> {
  template <class Item, class F, class Space>
  LIMBENCH_DEVICE void run(const Item& item, const F& f, const Space& space, u64 row) const {
    const auto a = f.load(item.input(kInputA)), d = f.load(item.input(kInputD));
    const auto x = f.load(item.input(kInputX)), y = f.load(item.input(kInputY));
    const auto one = from_word(f, 1);
    space.set(kA, a);
    space.set(kD, d);
    space.set_point({x, y, one});

    const auto unless_zero = [&](const auto& value, Flag flag) -> u32 {
      return plain(f, value) == Limbs<F::kWords>{} ? 0 : u32{flag};
    };
    u32 flags = unless_zero(off_curve_by(f, a, d, {x, y, one}), kInvalid);
    flags |= unless_zero(f.sub(a, one), kNotPlusOne);
    flags |= unless_zero(f.add(a, one), kNotMinusOne);
    space.flags() = this->curves.moduli.usable(this->curves.batch, row) ? flags : kInvalid;
  }
};

// Moves the point into the table, with its odd multiples, and leaves the identity in its place.
template <class Curves>
struct TableKernel : MinorKernel<Curves, TableKernel<Curves>> {
  u32 entries;

  template <class Item, class F, class Space>
  LIMBENCH_DEVICE void run(const Item&, const F& field, const Space& space, u64 row) const {
    agree_on_shortcuts<F>(space);
    const typename Curves::template Schedule<F> schedule(field, space);
    schedule.tabulate(entries, this->curves.moduli.words(this->curves.batch, row));
    const auto one = from_word(field, 1);
    if constexpr (BlockWide<F>) ptx::sync_block();  // spare threads read the last curve's point
    space.set_point({field.sub(one, one), one, one});
  }
};

// Writes gcd(X, m), and the affine point or else (0, 0).
template <class Curves>
struct FinishKernel : MinorKernel<Curves, FinishKernel<Curves>> {
  template <class Item, class F, class Space>
  LIMBENCH_DEVICE void run(const Item& item, const F& f, const Space& space, u64 row) const {
    const u32* modulus = this->curves.moduli.words(this->curves.batch, row);
    const bool failed = space.flags() & kInversionFailed;
    const auto x = space.get(failed ? kNonUnit : kX), y = space.get(kY);

    auto cofactor = x;
    to_cofactor(f, cofactor, modulus);
    const auto gcd = plain(f, f.mul(cofactor, x));
    if (Lanes<F::kLanes>::index() == 0) {
      (gcd == decltype(gcd){} ? gcd.read(modulus) : gcd).write(item.output(kOutputGcd));
    }

    auto inverse = space.get(failed ? kNonUnit : kZ);
    const bool finite = to_cofactor(f, inverse, modulus);
    inverse = f.select(finite, inverse, f.sub(inverse, inverse));
    f.store(item.output(kOutputX), f.mul(x, inverse));
    f.store(item.output(kOutputY), f.mul(y, inverse));
    item.finish(space.flags() & kInvalid ? LIMBENCH_ITEM_INVALID : LIMBENCH_ITEM_OK);
  }
};

template <class F, int Units>
struct StepsTraits : KernelTraits<F::kLanes * Units> {
  static constexpr int kSharedBytesPerThread = Units > 1 ? sizeof(typename F::Element) : 0;
  // Small elements leave room for four warps on each scheduler.
  static constexpr int kMinBlocksPerSm = sizeof(typename F::Element) <= 40 ? 2 : 1;
};

template <BlockWide F, int Units>
struct StepsTraits<F, Units> : Team<F>::Traits {
  static constexpr int kBytes = sizeof(typename F::Element);
  static constexpr int kSharedBytesPerThread =
      Team<F>::Traits::kSharedBytesPerThread + (Units > 1 ? kBytes : 0);
  // As many warps as leave a point and a product their registers.
  static constexpr int kMaxBlockThreads = kBytes > 40 && kBytes <= 64 ? 384 : 256;
  static constexpr int kMinBlocksPerSm = kBytes <= 40 ? 2 : 1;
};

// Past 512 bits, a step of inlined products in one thread outgrows the instruction cache.
template <class F>
using Stepping = std::conditional_t<BlockWide<F> && (F::kWords > 16), OutlinedSquares<F>, F>;

// Applies some of the scalar's steps to the point. Nearly all the time is spent here.
template <class Curves>
struct StepsKernel : StepsTraits<typename Curves::Field, Curves::Shape::kUnits> {
  using F = Stepping<typename Curves::Field>;
  static constexpr int kLanes = F::kLanes * Curves::Shape::kUnits;

  Curves curves;
  const Step* begin;
  const Step* end;

  // Spare threads that others wait for repeat the last curve. They, and the second unit, have read
  // the point before they first meet the thread that writes it.
  LIMBENCH_DEVICE void operator()() const {
    const u64 row = ptx::thread_in_grid() / kLanes, last = curves.batch.count - 1;
    if constexpr (kLanes <= kWarpThreads && !ptx::kLockstepWaits && !BlockWide<F>) {
      constexpr u64 kTogether = kLanes == 1 ? 1 : kWarpThreads / kLanes;
      if (row / kTogether * kTogether > last) return;
    }
    const F field{curves.moduli.field(curves.batch, row)};
    const auto space = curves.space(std::min(row, last));
    agree_on_shortcuts<F>(space);
    const auto point = typename Curves::template Schedule<F>(field, space).run(begin, end);
    if (row <= last && ptx::thread_in_grid() % kLanes < F::kLanes) space.set_point(point);
  }
};

}  // namespace limbench::edwards_ecm
