// The paper's ladder kernel, of either type.
//
// A Type has kMontgomery, `demands(extension)` for its bases, and a class Domain<Arithmetic>: the
// arithmetic of `paper_step`, with `enter(residues)`, `step(b, x_G, chosen, rung)` and `xi(value)`.
#pragma once

#include "block_arithmetic.cuh"
#include "work.cuh"

namespace limbench::ladder {

template <int Bits, class Type, Setting kSetting>
struct BlockPlan {
  static constexpr rns::Shape kShape = rns::shape_for<Bits>(Type::demands(kSetting.extension));
  // Enough for any word, since a factor may come from the other base, and there is an addend.
  static constexpr int kPasses =
      kSetting.folds ? rns::passes_needed(kChannelBits, kShape.largest_c, ~u32{0}) : 0;
  using Arithmetic = BlockArithmetic<kShape.channels, kPasses, kSetting>;
  using Traits =
      LadderTraits<Arithmetic::kLanes, kSetting.per_block, sizeof(typename Arithmetic::Shared)>;
};

template <class Config, class Type, Setting kSetting>
struct BlockLadderKernel : BlockPlan<Config::kBits, Type, kSetting>::Traits {
  using Plan = BlockPlan<Config::kBits, Type, kSetting>;
  using Arithmetic = typename Plan::Arithmetic;
  using Parameters = typename Arithmetic::Parameters;
  static constexpr int N = Config::kWords;
  static constexpr int kChannels = Plan::kShape.channels;
  static constexpr bool kMontgomery = Type::kMontgomery;
  static constexpr bool kTakesZeroX = false;

  static rns::Bases<kChannels> bases_for(const Limbs<N>& p) {
    rns::Demands demands = Type::demands(kSetting.extension);
    demands.passes = Plan::kPasses;
    return rns::bases_for<kChannels>(demands, p);
  }

  Parameters parameters;
  Work<N, kChannels> work;

  LIMBENCH_DEVICE void operator()() const {
    const Arithmetic arithmetic(parameters, work.items);
    const typename Type::template Domain<Arithmetic> domain(arithmetic, work);
    const auto enter = [&](const Limbs<N>& x) { return domain.enter(arithmetic.residues_of(x)); };
    const Start<N>& start = work.starts[arithmetic.working() ? arithmetic.item() : 0];
    const Residues b = enter(work.b), x_g = enter(start.x);

    const auto rung = climb(
        start.scalar.limb, work.scalar_bits, Residues{}, enter(work.one), x_g,
        [&](const auto& chosen, const auto& both) { return domain.step(b, x_g, chosen, both); });
    if (arithmetic.working() && arithmetic.lane() < kChannels) {
      work.ends[arithmetic.item()].write(arithmetic.lane(), rung,
                                         [&](const Residues& x) { return domain.xi(x); });
    }
  }
};

// Type II reduces after every set of products, so its values stay below 9u, for u = (n + 2) p.
struct TypeTwo {
  static constexpr bool kMontgomery = true;
  static constexpr rns::Demands demands(rns::Exact extension) { return type2_demands(extension); }

  template <class Arithmetic>
  class Domain {
   public:
    // A product is below u. So X_Q - 4D needs 4u to stay positive, and so on.
    template <int N, int Count>
    LIMBENCH_DEVICE Domain(const Arithmetic& in, const Work<N, Count>& work) : in_(in) {
      const Residues u = in.times(Count + 2, enter(in.residues_of(work.p)));
      offsets_ = {u, in.times(3, u), in.times(4, u), in.times(8, u)};
    }

    LIMBENCH_DEVICE Residues enter(const Residues& plain) const { return in_.scaled(plain); }
    LIMBENCH_DEVICE u32 xi(const Residues& x) const { return x.second; }

    LIMBENCH_DEVICE Rung<Residues> step(const Residues& b, const Residues& x_g,
                                        const Point<Residues>& chosen,
                                        const Rung<Residues>& rung) const {
      return paper_step(in_, offsets_, b, x_g, chosen, rung);
    }

   private:
    const Arithmetic& in_;
    Offsets<Residues> offsets_;
  };
};

}  // namespace limbench::ladder
