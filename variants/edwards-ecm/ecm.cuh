// Stage 1 of the elliptic curve method, on the Edwards curves a x^2 + y^2 = 1 + d x^2 y^2.
//
// Source:          GECCBAL 2008, for the schedules in serial.cuh and parallel.cuh. The default, in
//                  extended.cuh, is ours.
// Representation:  the field's. A curve's point and table wait in memory between launches.
// Ranges:          any odd modulus from 3 up, prime or not, and any integers of its width.
// Cost:            log2 lcm(1..B1), about 1.44 B1, doublings; see each schedule for the rest.
// Deviations:      the GPU computes the gcd, which the paper leaves to the CPU, and the affine
//                  point. The curve may be twisted. The scalar is applied in blocks, its power of
//                  two first: see scalar.hpp.
// Timing:          nothing here is constant-time.
//
// The other files, in the order to read them:
//
//   scalar.hpp                              the scalar, as a list of steps
//   curve.cuh                               what a curve keeps between launches
//   serial.cuh, parallel.cuh, extended.cuh  the three schedules
//   kernels.cuh, moduli.cuh, divisor.cuh    the kernels, their field, and the gcd
//   programs/operations.cuh                 stage 2, and stage 1 past 1024 bits
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>
#include <vector>

#include "extended.cuh"
#include "kernels.cuh"
#include "parallel.cuh"
#include "programs/job.cuh"
#include "programs/stage_one.hpp"
#include "serial.cuh"

namespace limbench::edwards_ecm {

template <class Config>
constexpr auto choose_curves() {
  using F = typename Config::field;
  using Moduli = ModuliOf<Config>;
  if constexpr (Config::schedule == Config::Schedule::serial) {
    return std::type_identity<Curves<F, Moduli, Serial>>{};
  } else if constexpr (Config::schedule == Config::Schedule::parallel) {
    return std::type_identity<Curves<F, Moduli, Parallel>>{};
  } else {
    return std::type_identity<Curves<F, Moduli, Extended>>{};
  }
}

template <class Config>
class ScheduledJob : public Job {
  using F = typename Config::field;
  using Curves = typename decltype(choose_curves<Config>())::type;
  using Schedule = typename Curves::Shape;
  using Steps = StepsKernel<Curves>;
  static constexpr u64 kScratchWords = F::kLanes * Curves::Space::words_for(Curves::kTableSlots);

  static constexpr limbench_kernel steps_info() {
    limbench_kernel info = kernel_info<Steps>("StepsKernel", 0);
    info.scratch_bytes = sizeof(u32) * kScratchWords;
    return info;
  }

 public:
  static constexpr const char* kName = "ecm";
  static constexpr std::array<limbench_kernel, 4> kKernels = {
      steps_info(), kernel_info<StartKernel<Curves>>("StartKernel", 0),
      kernel_info<TableKernel<Curves>>("TableKernel", 0),
      kernel_info<FinishKernel<Curves>>("FinishKernel", 0)};

  explicit ScheduledJob(const limbench_request& request)
      : Job(request),
        scalar_(Bounds::of(request), Schedule::kNarrowestWindow, Schedule::kWidestWindow),
        curves_{decltype(Curves::moduli)(request), rows<u32>(kScratchWords), Batch{}},
        steps_(allocate(sizeof(Step) * (scalar_.steps().size() + 1))) {
    require_columns(request, std::vector<u32>(Config::kModulusPerItem ? 5 : 4, F::kWords),
                    std::vector<u32>(3, F::kWords));
    const auto owner = make_stream();
    const Stream stream{owner.get()};
    if (!scalar_.steps().empty()) {
      stream.copy(steps_.get(), scalar_.steps().data(), sizeof(Step) * scalar_.steps().size());
    }
    stream.wait();
  }

 private:
  // A step takes time as the square of the width. These keep a launch that fills the GPU to about
  // a tenth of a second, whatever B1 is, so a display's watchdog never ends it.
  static constexpr u64 kStepsPerLaunch =
      std::min(8192, (1 << 19) / (F::kWords * F::kWords) / 2 * 2);

  // The warps of a block share their instruction fetches, so a batch that can give every SM of a
  // large GPU a block gets the largest. Spare warps would work as hard as any, so there are few.
  static limbench_launch shape_for_steps(limbench_launch shape, u64 count) {
    constexpr u64 kManyThreads = 1 << 14;
    constexpr u64 kGrain = std::max(Steps::kLanes, kWarpThreads);  // both units share a block
    const u64 threads = count * Steps::kLanes;
    if (shape.block_threads == 0 && threads > kManyThreads) {
      shape.block_threads = Steps::kMaxBlockThreads;
    }
    const u64 wanted = std::min<u64>(block_threads_for<Steps>(shape), threads);
    shape.block_threads = ceil_div(wanted, kGrain) * kGrain;
    return shape;
  }

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    require(shape.chain == 1, "ecm has no chain, so its length must be 1");
    curves_.batch = batch;
    const limbench_launch stepping = shape_for_steps(shape, batch.count);
    limbench_launch minor = shape;  // these kernels may have smaller blocks
    minor.block_threads = std::min<u32>(shape.block_threads, StartKernel<Curves>::kMaxBlockThreads);

    const Step* steps = static_cast<const Step*>(steps_.get());
    limbench::launch(StartKernel<Curves>{{{}, curves_}}, batch.count, stream, minor);
    for (const Scalar::Block& block : scalar_.blocks()) {
      if (block.entries > 0) {
        limbench::launch(TableKernel<Curves>{{{}, curves_}, block.entries}, batch.count, stream,
                         minor);
      }
      for (u64 first = block.begin; first < block.end; first += kStepsPerLaunch) {
        const u64 end = std::min(first + kStepsPerLaunch, block.end);
        limbench::launch(Steps{{}, curves_, steps + first, steps + end}, batch.count, stream,
                         stepping);
      }
    }
    limbench::launch(FinishKernel<Curves>{{{}, curves_}}, batch.count, stream, minor);
  }

  Scalar scalar_;
  Curves curves_;
  std::shared_ptr<void> steps_;
};

template <class Config>
using Ecm = std::conditional_t<(Config::kWords <= 32), ScheduledJob<Config>,
                               programs::PlannedJob<Config, programs::StageOne>>;

}  // namespace limbench::edwards_ecm
