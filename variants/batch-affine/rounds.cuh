// The kernel that runs a program on a batch: the paper's Figures 3, 4 and 6.
//
// Each warp has its own strips. A round is three steps. A thread compresses its items' runs into
// one product, and stores only the product before each item. That product is inverted. Then the
// thread decompresses, in the opposite order, finding each item's runs again as it advances it.
// Threads meet only to invert, and blocks never do.
//
// A run is the denominator of a slope (lines.cuh), and a strip a warp's items (scratch.cuh).
#pragma once

#include "gas.cuh"
#include "program.cuh"

namespace limbench::affine {

// Without fusion the runs are stored too, and so is what a thread takes from kernel to kernel.
enum { kBefore, kRun, kCarried };
template <class Settings>
using Products = Scratch<typename Settings::Curve::Element,
                         Settings::kFusion == Fusion::none ? 3 : 1, Settings::kLayout>;

// Up to 256 bits a thread does with 128 registers, which leaves four warps to each scheduler.
template <class Curve>
struct RoundsTraits : KernelTraits<Curve::kLanes> {
  static constexpr int kMaxBlockThreads = sizeof(typename Curve::Element) <= 32 ? 512 : 256;
  static constexpr bool kCooperates = true;
};

template <class Settings, class Program, class Finish, class Curve = typename Settings::Curve>
struct RoundsKernel : RoundsTraits<Curve> {
  using Element = typename Curve::Element;
  using Runs = std::array<Element, Program::kRuns>;
  using State = typename Program::State;
  static constexpr Fusion kFusion = Settings::kFusion;
  static constexpr int kLast = Program::kRounds - 1;

  static constexpr int kSharedBytesPerThread = Settings::kGathers ? sizeof(Gathered<Element>) : 0;

  Program program;
  Finish finish;
  Products<Settings> products;
  u32 warps = 0;
  int only_step = 0;  // without fusion: 0 to start, and then three for each round

  void run(const curves::Pass& pass) {
    const u32 threads = block_threads_for<RoundsKernel>(pass.shape);
    const u64 blocks = blocks_for(strips_for<Curve::kLanes>(pass.count), threads, pass.shape);
    warps = blocks * threads / kWarpThreads;
    const int launches = kFusion == Fusion::none ? 1 + 3 * Program::kRounds : 1;
    for (only_step = 0; only_step < launches; ++only_step) {
      pass.run_main(*this, blocks * threads / Curve::kLanes);
    }
  }

  LIMBENCH_DEVICE void operator()() const {
    const Lines<Curve> lines(program.curve);
    if constexpr (kFusion == Fusion::none) {
      take_one_step(lines);
    } else {
      Element product = start(lines);
#pragma unroll 1
      for (int round = 0; round <= kLast; ++round) {
        if constexpr (kFusion == Fusion::steps) product = compress(lines, round);
        product = decompress(lines, round, invert(round, product));
      }
    }
  }

 private:
  // The more items a block has, the less each pays for inversions. So there are never more blocks
  // than the GPU holds at once. The host gives a warp three strips, as a GPU would in a large
  // batch.
  static u64 blocks_for(u64 strips, u32 threads, [[maybe_unused]] const limbench_launch& shape) {
    const u64 most = ceil_div<u64>(strips, threads / kWarpThreads);
#ifdef __CUDACC__
    int resident;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, entry<RoundsKernel>, threads,
                                                        kSharedBytesPerThread * threads),
          "querying the GPU");
    const u64 on_each =
        std::clamp<u64>(resident, 1, shape.blocks_per_sm ? shape.blocks_per_sm : most);
    return std::min(most, on_each * device_attribute(cudaDevAttrMultiProcessorCount));
#else
    return ceil_div<u64>(most, 3);
#endif
  }

  LIMBENCH_DEVICE Element one() const { return program.curve.field().one(); }

  // The shuffle tells the compiler that the whole warp agrees, and so never diverges in a sweep.
  LIMBENCH_DEVICE Strip first_strip() const {
    return Lanes<kWarpThreads>::from(0, ptx::thread_in_grid() / kWarpThreads);
  }
  LIMBENCH_DEVICE Strip strips() const { return strips_for<Curve::kLanes>(program.count); }

  // Calls visit(strip, next) for each of the warp's strips. After the last, next is that again.
  template <class Visit>
  LIMBENCH_DEVICE void sweep(bool backwards, const Visit& visit) const {
    Strip strip = first_strip();
    u32 left = (strips() + warps - 1 - strip) / warps;
    if (backwards) strip += (left - 1) * warps;
    const u32 stride = backwards ? 0 - warps : warps;
#pragma unroll 1
    for (; left > 0; --left, strip += stride) visit(strip, left > 1 ? strip + stride : strip);
  }

  LIMBENCH_DEVICE void absorb(const Lines<Curve>& lines, Strip strip, const Runs& runs,
                              Element& product) const {
    products.set(strip, kBefore, product);
    if constexpr (kFusion == Fusion::none) products.set(strip, kRun, runs[0]);
#pragma unroll
    for (const Element& run : runs) {
      LIMBENCH_ASSERT(!lines.field.is_zero(run));
      product = lines.field.mul(product, run);
    }
  }

  // With fused sweeps, this and `decompress` return the product of the next round's runs.
  LIMBENCH_DEVICE Element start(const Lines<Curve>& lines) const {
    Element product = one();
    sweep(false, [&](Strip strip, Strip) {
      const State state = program.start(lines, strip);
      program.store(0, strip, state);
      if constexpr (kFusion == Fusion::sweeps) {
        const auto operand = program.template operand<false>(lines, 0, strip);
        absorb(lines, strip, program.runs(lines, 0, state, operand), product);
      }
    });
    return product;
  }

  // As in the paper, loads are under way while it multiplies: here the next strip's.
  LIMBENCH_DEVICE Element compress(const Lines<Curve>& lines, int round) const {
    Element product = one();
    const Strip first = first_strip();
    if (first >= strips()) return product;
    State state = program.load(lines, round, first);
    auto operand = program.template operand<false>(lines, round, first);
    sweep(false, [&](Strip strip, Strip next) {
      const Runs runs = program.runs(lines, round, state, operand);
      state = program.load(lines, round, next);
      operand = program.template operand<false>(lines, round, next);
      absorb(lines, strip, runs, product);
    });
    return product;
  }

  LIMBENCH_DEVICE Element invert(int round, const Element& product) const {
    if constexpr (Settings::kGathers) {
      return invert_in_block(program.curve.field(), product, round + ptx::block_index());
    } else {
      return program.curve.field().inverse(product);
    }
  }

  // Fused sweeps go to and fro, since each undoes the order in which the last one compressed.
  LIMBENCH_DEVICE Element decompress(const Lines<Curve>& lines, int round, Element inverse) const {
    constexpr bool kCompresses = kFusion == Fusion::sweeps && kLast > 0;
    Element product = kCompresses ? one() : inverse;
    sweep(!kCompresses || round % 2 == 0, [&](Strip strip, Strip next) {
      State state = program.load(lines, round, strip);
      const Element before = products.get(strip, kBefore);
      const auto operand = program.template operand<true>(lines, round, strip);
      auto ahead = operand;
      if constexpr (kCompresses) {
        ahead = program.template operand<false>(lines, round + (round < kLast), strip);
      }
      program.prefetch(round, next);
      products.prefetch(next, kBefore);
      const auto take_out = [&](const Element& earlier, Element run) {
        if constexpr (kFusion == Fusion::none) run = products.get(strip, kRun);
        const Element of_run = lines.field.mul(inverse, earlier);
        inverse = lines.field.mul(inverse, run);
        return of_run;
      };
      program.advance(lines, round, strip, state, operand, before, take_out);
      if (round == kLast)
        return finish(program.curve.field(), program.row(strip), state.sum, state.infinite);
      // Told that it is the same strip, the compiler would keep and spill every column's address.
      if constexpr (Settings::kLayout == Layout::columns)
        strip = Lanes<kWarpThreads>::from(0, strip);
      program.store(round + 1, strip, state);
      if constexpr (kCompresses) {
        absorb(lines, strip, program.runs(lines, round + 1, state, ahead), product);
      }
    });
    return product;
  }

  LIMBENCH_DEVICE void take_one_step(const Lines<Curve>& lines) const {
    if (only_step == 0) return static_cast<void>(start(lines));
    const int round = (only_step - 1) / 3, step = (only_step - 1) % 3;
    const Strip first = first_strip();
    const bool has_items = first < strips();
    Element carried = one();
    if (step > 0 && has_items) carried = products.get(first, kCarried);
    if (step == 2) return static_cast<void>(decompress(lines, round, carried));
    carried = step == 0 ? compress(lines, round) : invert(round, carried);
    if (has_items) products.set(first, kCarried, carried);
  }
};

}  // namespace limbench::affine
