// The field operations of the ABI, as the dependent chains that limbench.h defines.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "limbench/runtime/request.hpp"
#include "modulus.hpp"
#include "threads.hpp"

namespace limbench::gmp {

// Runs (a, b) <- (b, r), where step(a, b) writes r over a. Returns the last r.
template <class Value, class Step>
Value alternate(Value a, Value b, u32 steps, const Step& step) {
  Value *older = &a, *newer = &b;
  for (; steps != 0; --steps) {
    step(*older, *newer);
    std::swap(older, newer);
  }
  return *newer;
}

// What a chain declares beside its `run`, which returns whether the result is valid.
template <int Operands, int ResultWidth = 1>
struct Shape {
  static constexpr int kOperands = Operands;
  static constexpr int kResultWidth = ResultWidth;
};

struct AddChain : Shape<2> {
  static constexpr const char* kName = "add";
  template <int Words>
  static bool run(const Modulus<Words>& p, const Row& row, u32 steps) {
    const auto step = [&](auto& a, const auto& b) { p.add(a, a, b); };
    alternate(p.load(row.input(0)), p.load(row.input(1)), steps, step).write(row.output(), Words);
    return true;
  }
};

struct SubChain : Shape<2> {
  static constexpr const char* kName = "sub";
  template <int Words>
  static bool run(const Modulus<Words>& p, const Row& row, u32 steps) {
    const auto step = [&](auto& a, const auto& b) { p.sub(a, a, b); };
    alternate(p.load(row.input(0)), p.load(row.input(1)), steps, step).write(row.output(), Words);
    return true;
  }
};

struct MulChain : Shape<2> {
  static constexpr const char* kName = "mul";
  template <int Words>
  static bool run(const Modulus<Words>& p, const Row& row, u32 steps) {
    const auto step = [&](auto& a, const auto& b) { p.mul(a, a, b); };
    p.store_montgomery(row.output(), alternate(p.load_montgomery(row.input(0)),
                                               p.load_montgomery(row.input(1)), steps, step));
    return true;
  }
};

struct SqrChain : Shape<1> {
  static constexpr const char* kName = "sqr";
  template <int Words>
  static bool run(const Modulus<Words>& p, const Row& row, u32 steps) {
    auto a = p.load_montgomery(row.input(0));
    for (; steps != 0; --steps) p.sqr(a, a);
    p.store_montgomery(row.output(), a);
    return true;
  }
};

struct InvChain : Shape<1> {
  static constexpr const char* kName = "inv";
  template <int Words>
  static bool run(const Modulus<Words>& p, const Row& row, u32 steps) {
    auto a = p.load(row.input(0));
    while (p.invert(a)) {
      if (--steps == 0) {
        a.write(row.output(), Words);
        return true;
      }
      p.add(a, a, {{1}});
    }
    return false;
  }
};

// low(product) xor high(product). With an odd count of words the halves meet inside a limb.
template <int Words, int Size>
void fold(Number<Size>& folded, const Number<2 * Size>& product) {
  constexpr int kSpareBits = Size * GMP_NUMB_BITS - 32 * Words;
  for (int i = 0; i < Size; ++i) {
    mp_limb_t high = product.limb[Size + i];
    if constexpr (kSpareBits != 0) {
      high = high << kSpareBits | product.limb[Size + i - 1] >> (GMP_NUMB_BITS - kSpareBits);
    }
    folded.limb[i] = product.limb[i] ^ high;
  }
  folded.limb[Size - 1] &= GMP_NUMB_MAX >> kSpareBits;
}

struct WideProductChain : Shape<2, 2> {
  static constexpr const char* kName = "wide-mul";
  template <int Words>
  static bool run(const Modulus<Words>&, const Row& row, u32 steps) {
    constexpr int kLimbs = limbs_for(Words);
    using Plain = Number<kLimbs>;
    Number<2 * kLimbs> product;
    alternate(Plain::read(row.input(0), Words), Plain::read(row.input(1), Words), steps,
              [&](Plain& a, const Plain& b) {
                mpn_mul_n(product, a, b, kLimbs);
                fold<Words>(a, product);
              });
    product.write(row.output(), 2 * Words);
    return true;
  }
};

struct WideSquareChain : Shape<1, 2> {
  static constexpr const char* kName = "wide-sqr";
  template <int Words>
  static bool run(const Modulus<Words>&, const Row& row, u32 steps) {
    constexpr int kLimbs = limbs_for(Words);
    auto a = Number<kLimbs>::read(row.input(0), Words);
    Number<2 * kLimbs> square;
    for (; steps != 0; --steps) {
      mpn_sqr(square, a, kLimbs);
      fold<Words>(a, square);
    }
    square.write(row.output(), 2 * Words);
    return true;
  }
};

template <class Config, class Chain>
class ChainJob : public Job {
 public:
  static constexpr const char* kName = Chain::kName;
  static constexpr std::array kKernels = {cpu_kernel(1)};

  explicit ChainJob(const limbench_request& request)
      : Job(request), modulus_(modulus_of<Config>(request)) {
    require_columns(request, std::vector<u32>(Chain::kOperands, Config::kWords),
                    {Chain::kResultWidth * Config::kWords});
  }

 private:
  void run(const Batch& batch, Stream, const limbench_launch& launch) override {
    for_each_item<Config::threads>(
        batch, [&](const Row& row) { return Chain::run(modulus_, row, launch.chain); });
  }

  Modulus<Config::kWords> modulus_;
};

}  // namespace limbench::gmp
