// A job that follows a plan on the GPU, with a launch or a few for each phase.
#pragma once

#include <array>

#include "../moduli.cuh"
#include "kernels.cuh"
#include "limbench/runtime/job.cuh"
#include "writer.hpp"

namespace limbench::edwards_ecm::programs {

// `Operation` writes the plan. Jobs of one library share their kernels, and the time to compile
// them.
template <class Config, class Operation, bool WithPairs = false>
class PlannedJob : public Job {
  using F = typename Config::field;
  using Machine = programs::Machine<F, ModuliOf<Config>>;
  static constexpr u64 kSlotWords = Slots<typename F::Element>::kWords;

  static constexpr auto kernels() {
    std::array<limbench_kernel, 6 + WithPairs> all{};
    int count = 0;
    if constexpr (WithPairs) all[count++] = kernel_info<PairsKernel<Machine>>("PairsKernel", 0);
    all[count++] = kernel_info<RoutinesKernel<Machine>>("RoutinesKernel", 0);
    all[count++] = kernel_info<LoadKernel<Machine>>("LoadKernel", 0);
    all[count++] = kernel_info<StoreKernel<Machine>>("StoreKernel", 0);
    all[count++] = kernel_info<BeginKernel<Machine>>("BeginKernel", 0);
    all[count++] = kernel_info<MarkKernel<Machine>>("MarkKernel", 0);
    all[count++] = kernel_info<InvertKernel<Machine>>("InvertKernel", 0);
    all[0].scratch_bytes =
        sizeof(u32) * (F::kLanes * Operation::kMostSlots * kSlotWords + 2 * F::kWords);
    return all;
  }

 public:
  static constexpr const char* kName = Operation::kName;
  static constexpr auto kKernels = kernels();

  explicit PlannedJob(const limbench_request& request)
      : Job(request),
        plan_(plan_for<Operation>(request, kProductsPerLaunch, F::kWords, Config::kModulusPerItem)),
        memory_(allocate(sizeof(u32) * plan_.slots * kSlotWords * threads_for(request.capacity))),
        machine_{ModuliOf<Config>(request),
                 static_cast<u32*>(memory_.get()),
                 plan_.slots,
                 {rows<u32>(F::kWords), rows<u32>(F::kWords)},
                 rows<u8>(1),
                 Batch{}},
        calls_(on_device(plan_.calls)),
        code_(on_device(plan_.code)),
        pairs_(on_device(plan_.pairs)) {}

 private:
  // A product takes time as the square of the width. These keep a launch that fills the GPU to
  // about a tenth of a second.
  static constexpr u64 kProductsPerLaunch =
      std::min(1 << 15, (1 << 23) / (F::kWords * F::kWords) * F::kLanes);

  // With the spare threads of the largest block.
  static u64 threads_for(u64 curves) {
    return ceil_div<u64>(curves * F::kLanes, kWarpThreads) * kWarpThreads +
           Team<F>::Traits::kMaxBlockThreads;
  }

  // The kernels look two entries ahead, and find zeros past the end.
  template <class T>
  const T* on_device(std::vector<T>& list) {
    list.resize(list.size() + 2);
    tables_.push_back(allocate(sizeof(T) * list.size()));
    const auto owner = make_stream();
    const Stream stream{owner.get()};
    stream.copy(tables_.back().get(), list.data(), sizeof(T) * list.size());
    stream.wait();
    list = std::vector<T>();
    return static_cast<const T*>(tables_.back().get());
  }

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    require(shape.chain == 1, std::string(kName) + " has no chain, so its length must be 1");
    machine_.batch = batch;
    machine_.batch.inputs[kInputModulus] = batch.inputs[plan_.input_words.size()];
    const Machine& m = machine_;

    const auto start = [&](const auto& kernel) {
      limbench::launch(kernel, batch.count, stream, shape);
    };
    const auto start_plain = [&](const auto& kernel) {
      limbench::launch(kernel, batch.count, stream, limbench_launch{});
    };
    const auto load = [&](const u32* column, Slot target) {
      start(LoadKernel<Machine>{{{}, m}, column, target});
    };
    const auto store = [&](u32* column, Slot source) {
      start(StoreKernel<Machine>{{{}, m}, column, source});
    };
    const auto mark = [&](Slot unless_zero, u8* marks, u8 value) {
      store(m.plain[0], unless_zero);
      start_plain(MarkKernel<Machine>{{{}, m}, marks, value});
    };

    for (const Phase& phase : plan_.phases) {
      switch (phase.kind) {
        case Phase::Kind::begin:
          start_plain(BeginKernel<Machine>{{{}, m}});
          load(m.plain[0], phase.target);
          break;
        case Phase::Kind::load:
          load(batch.inputs[phase.column].data, phase.target);
          break;
        case Phase::Kind::store:
          store(batch.outputs[phase.column].data, phase.source);
          break;
        case Phase::Kind::run:
          start(RoutinesKernel<Machine>{
              {{}, m}, calls_ + phase.begin, u32(phase.end - phase.begin), code_});
          break;
        case Phase::Kind::accumulate:
          if constexpr (WithPairs) {
            start(PairsKernel<Machine>{
                {{}, m}, pairs_ + phase.begin, pairs_ + phase.end, phase.target});
          }
          break;
        case Phase::Kind::invert:
          store(m.plain[0], phase.source);
          store(m.plain[1], phase.target);
          start_plain(InvertKernel<Machine>{{{}, m}});
          load(m.plain[1], phase.target);
          break;
        case Phase::Kind::require_zero:
          mark(phase.source, batch.output_status, LIMBENCH_ITEM_INVALID);
          break;
        case Phase::Kind::note_twist:
          mark(phase.source, m.twisted, true);
          break;
      }
    }
  }

  Plan plan_;
  std::shared_ptr<void> memory_;
  std::vector<std::shared_ptr<void>> tables_;
  Machine machine_;
  const u32* calls_;
  const Instruction* code_;
  const Pair* pairs_;
};

}  // namespace limbench::edwards_ecm::programs
