// The field operations of the ABI, written once over the field concept.
//
// Each is a dependent chain in registers, in which every operand varies, so nothing can be
// hoisted. A chain of one step enters the same loop as a timed chain of thousands.
#pragma once

#include <array>
#include <utility>

#include "limbench/inverse.cuh"
#include "limbench/ops/binding.cuh"
#include "limbench/runtime/job.cuh"
#include "limbench/teams.cuh"

namespace limbench::ops {

// Runs (a, b) <- (b, step(a, b)) and leaves the last value in b. Two steps to a trip let the
// operands trade places without a move.
template <bool OneStepATrip = false, class Value, class Step>
LIMBENCH_DEVICE void alternate(Value& a, Value& b, u32 steps, const Step& step) {
  if constexpr (OneStepATrip) {
#pragma unroll 1
    do {
      a = std::exchange(b, step(a, b));
    } while (--steps != 0);
  } else {
#pragma unroll 1
    for (u32 left = steps;; left -= 2) {
      a = step(a, b);
      if (left == 1) {
        b = a;
        return;
      }
      b = step(b, a);
      if (left == 2) return;
    }
  }
}

template <class Step>
LIMBENCH_DEVICE void repeat(u32 steps, const Step& step) {
#pragma unroll 1
  do {
    step();
  } while (--steps != 0);
}

// Two such steps would outgrow the instruction cache, and the moves are nothing beside one.
template <class F>
concept HasLongProducts = F::kLongProducts;

// What a chain declares beside its `run`, which returns whether the result is valid.
template <int Operands, int ResultWidth = 1>
struct Shape {
  static constexpr int kOperands = Operands;
  static constexpr int kResultWidth = ResultWidth;
};

template <class Self>
struct BinaryChain : Shape<2> {
  template <class Bound, class Item>
  LIMBENCH_DEVICE static bool run(const Bound& binding, const Item& item, u32 steps) {
    const auto field = binding.field();
    auto a = field.load(item.input(0)), b = field.load(item.input(1));
    alternate<HasLongProducts<decltype(field)>>(
        a, b, steps, [&](const auto& x, const auto& y) { return Self::step(field, x, y); });
    field.store(item.output(0), b);
    return true;
  }
};

struct AddChain : BinaryChain<AddChain> {
  static constexpr const char *kName = "add", *kSymbol = "AddChain";
  template <class F, class Element>
  LIMBENCH_DEVICE static Element step(const F& field, const Element& a, const Element& b) {
    return field.add(a, b);
  }
};

struct SubChain : BinaryChain<SubChain> {
  static constexpr const char *kName = "sub", *kSymbol = "SubChain";
  template <class F, class Element>
  LIMBENCH_DEVICE static Element step(const F& field, const Element& a, const Element& b) {
    return field.sub(a, b);
  }
};

struct MulChain : BinaryChain<MulChain> {
  static constexpr const char *kName = "mul", *kSymbol = "MulChain";
  template <class F, class Element>
  LIMBENCH_DEVICE static Element step(const F& field, const Element& a, const Element& b) {
    return field.mul(a, b);
  }
};

struct SqrChain : Shape<1> {
  static constexpr const char *kName = "sqr", *kSymbol = "SqrChain";
  template <class Bound, class Item>
  LIMBENCH_DEVICE static bool run(const Bound& binding, const Item& item, u32 steps) {
    const auto field = binding.field();
    auto a = field.load(item.input(0));
    repeat(steps, [&] { a = field.sqr(a); });
    field.store(item.output(0), a);
    return true;
  }
};

// Without the added one, every second step would return the operand.
struct InvChain : Shape<1> {
  static constexpr const char *kName = "inv", *kSymbol = "InvChain";
  template <class Bound, class Item>
  LIMBENCH_DEVICE static bool run(const Bound& binding, const Item& item, u32 steps) {
    const auto field = binding.field();
    const auto one = from_word(field, 1);
    auto a = field.sub(field.load(item.input(0)), one);
    bool valid = true;
    repeat(steps, [&] {
      a = field.add(a, one);
      valid &= invert(field, a, binding.modulus());
    });
    field.store(item.output(0), a);
    return valid;
  }
};

// The next operand of a chain of plain products. Both halves count, so neither can be skipped.
template <int Words>
LIMBENCH_DEVICE Limbs<Words / 2> fold(const Limbs<Words>& product) {
  Limbs<Words / 2> folded;
#pragma unroll
  for (int i = 0; i < Words / 2; ++i) folded[i] = product[i] ^ product[Words / 2 + i];
  return folded;
}

struct WideProductChain : Shape<2, 2> {
  static constexpr const char *kName = "wide-mul", *kSymbol = "WideProductChain";
  template <SeparateProduct F, class Config, class Item>
  LIMBENCH_DEVICE static bool run(const Binding<F, Config>&, const Item& item, u32 steps) {
    using Plain = Limbs<F::kWords>;
    Plain a = Plain::read(item.input(0)), b = Plain::read(item.input(1));
    Limbs<2 * F::kWords> product;
    alternate(a, b, steps,
              [&](const Plain& x, const Plain& y) { return fold(product = F::wide_mul(x, y)); });
    product.write(item.output(0));
    return true;
  }
};

struct WideSquareChain : Shape<1, 2> {
  static constexpr const char *kName = "wide-sqr", *kSymbol = "WideSquareChain";
  template <SeparateProduct F, class Config, class Item>
  LIMBENCH_DEVICE static bool run(const Binding<F, Config>&, const Item& item, u32 steps) {
    auto a = Limbs<F::kWords>::read(item.input(0));
    Limbs<2 * F::kWords> product;
    repeat(steps, [&] { a = fold(product = F::wide_sqr(a)); });
    product.write(item.output(0));
    return true;
  }
};

// A library for users' arrays is built with this macro. One step is mostly conversions and memory
// traffic, which a timed chain can afford to ignore.
#ifdef LIMBENCH_SINGLE_STEP
inline constexpr bool kSingleStep = true;
#else
inline constexpr bool kSingleStep = false;
#endif

// An item whose rows the compiler may move in the widest loads and stores that fit them.
template <class Item, int Words>
struct AlignedItem {
  static constexpr int kBytes = std::min<int>(kColumnAlignment, sizeof(u32) * (Words & -Words));
  const Item& item;

  LIMBENCH_DEVICE const u32* input(int column) const {
    return static_cast<const u32*>(__builtin_assume_aligned(item.input(column), kBytes));
  }
  LIMBENCH_DEVICE u32* output(int column) const {
    return static_cast<u32*>(__builtin_assume_aligned(item.output(column), kBytes));
  }
};

template <class Chain, class F, class Config, class Item>
LIMBENCH_DEVICE bool single_step(const Binding<F, Config>& binding, const Item& item) {
  constexpr bool kMultiplies = std::is_same_v<Chain, MulChain> || std::is_same_v<Chain, SqrChain>;
  const AlignedItem<Item, F::kWords> aligned{item};
  if constexpr (kMultiplies && MultipliesWords<F>) {
    const auto field = binding.field();
    field.mul_words(aligned.output(0), aligned.input(0), aligned.input(Chain::kOperands - 1));
    return true;
  } else {
    return Chain::run(binding, aligned, 1);
  }
}

template <Field F, class Config, class Chain>
struct ChainKernel : Team<F>::Traits {
  // A field that keeps much in shared memory may declare a smaller block.
  static constexpr int kMaxBlockThreads = [] {
    if constexpr (requires { F::kMaxBlockThreads; }) return F::kMaxBlockThreads;
    return Team<F>::Traits::kMaxBlockThreads;
  }();

  Binding<F, Config> binding;
  Batch batch;
  u32 steps;

  LIMBENCH_DEVICE void operator()() const {
    const typename Team<F>::Item item(batch);
    if (item.absent()) return;
    if constexpr (kSingleStep) {
      item.finish(single_step<Chain>(binding, item) ? LIMBENCH_ITEM_OK : LIMBENCH_ITEM_INVALID);
    } else {
      item.finish(Chain::run(binding, item, steps) ? LIMBENCH_ITEM_OK : LIMBENCH_ITEM_INVALID);
    }
  }
};

template <Field F, class Config, class Chain>
class ChainJob : public Job {
  using Kernel = ChainKernel<F, Config, Chain>;

 public:
  static constexpr const char* kName = Chain::kName;
  static constexpr std::array<limbench_kernel, 1> kKernels = {
      kernel_info<Kernel>(Chain::kSymbol, HasLongProducts<F> ? 1 : Chain::kOperands)};

  explicit ChainJob(const limbench_request& request) : Job(request), binding_(request) {
    require_columns(request, std::vector<u32>(Chain::kOperands, F::kWords),
                    {Chain::kResultWidth * F::kWords});
  }

 private:
  bool works_in_place() const override { return true; }

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    require(!kSingleStep || shape.chain == 1, "this library was built for chains of one step");
    limbench::launch(Kernel{{}, binding_, batch, shape.chain}, batch.count, stream, shape);
  }

  Binding<F, Config> binding_;
};

template <Field F, class Config>
using Add = ChainJob<F, Config, AddChain>;
template <Field F, class Config>
using Sub = ChainJob<F, Config, SubChain>;
template <Field F, class Config>
using Mul = ChainJob<F, Config, MulChain>;
template <Field F, class Config>
using Sqr = ChainJob<F, Config, SqrChain>;
template <Field F, class Config>
using Inv = ChainJob<F, Config, InvChain>;
template <Field F, class Config>
using WideMul = ChainJob<F, Config, WideProductChain>;
template <Field F, class Config>
using WideSqr = ChainJob<F, Config, WideSquareChain>;

}  // namespace limbench::ops
