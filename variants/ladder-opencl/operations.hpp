// The Type II ladder in OpenCL, for GPUs and CPUs.
//
// Source:          Antão, Bajard and Sousa 2012, section 5.3: Versions K and S.
// Representation:  projective (X : Z) times the first base's product, in two bases of n 16-bit
//                  channels. The bases and their constants are those of ladder-type2.
// Ranges:          products are in [0, u) for u = (n + 2) p, and their combinations in [0, 9u).
// Cost:            for each bit of the order, 18 reductions in three sets of three barriers.
// Deviations:      those of ladder-type2. Shenoy's work-item forms its sums beside the others, and
//                  not after them. The copies to and from the device are timed too.
// Timing:          no branch or address depends on a scalar.
//
// The other files, in the order to read them:
//
//   shared.cl, constants.hpp  what the host and the kernels share
//   ladder.cl, residues.cl    the ladder, and its products
//   ends.cl, field.cl         the kernels before and after it
#pragma once

#include <array>
#include <string>

#include "constants.hpp"
#include "limbench/opencl/program.hpp"
#include "limbench/runtime/job.cuh"

namespace limbench::ladder_opencl {

inline constexpr char kSource[] =
#include "shared.cl"
// In the order in which they use each other.
#include "field.cl"
//
#include "ends.cl"
//
#include "residues.cl"
//
#include "ladder.cl"
    ;

enum Operation : u32 { kPointMul, kBaseMul, kEcdh };

template <class Config>
struct Plan {
  static constexpr bool kOnGpu = Config::device == Config::Device::gpu;
  static constexpr bool kShenoy = Config::extension == Config::Extension::shenoy;
  static constexpr rns::Demands kDemands =
      ladder::type2_demands(kShenoy ? rns::Exact::shenoy : rns::Exact::kawamura);
  static constexpr rns::Shape kShape = rns::shape_for<Config::kBits>(kDemands);
  static constexpr int kChannels = kShape.channels, kLanes = kChannels + kShenoy;
  // Enough for any word, since a factor may come from the other base, and there is an addend.
  static constexpr int kPasses =
      rns::passes_needed(ladder::kChannelBits, kShape.largest_c, ~u32{0});

  // Compiled once in a process, for every operation and every curve of the width. It is never
  // released, since a driver may be gone by the time that static objects are destroyed.
  static const opencl::Program& program() {
    const auto define = [](const char* name, int value) {
      return std::string(" -D") + name + "=" + std::to_string(value);
    };
    static const auto* const compiled = new opencl::Program(
        kOnGpu ? opencl::DeviceType::gpu : opencl::DeviceType::cpu, kSource,
        "-w" + define("ON_GPU", kOnGpu) + define("WORDS", Config::kWords) +
            define("CHANNELS", kChannels) + define("PASSES", kPasses) + define("SHENOY", kShenoy) +
            define("PER_BLOCK", Config::per_block) + define("BASE_MUL", kBaseMul) +
            define("ECDH", kEcdh) + define("ITEM_OK", LIMBENCH_ITEM_OK) +
            define("ITEM_INFINITY", LIMBENCH_ITEM_INFINITY) +
            define("ITEM_INVALID", LIMBENCH_ITEM_INVALID));
    return *compiled;
  }
};

// The Job's columns are in host memory, and each launch moves them.
template <class Config, Operation kOperation>
class Multiplication : public Job {
  using Plan = ladder_opencl::Plan<Config>;
  static constexpr int N = Config::kWords, kChannels = Plan::kChannels;
  static constexpr int kInputs = kOperation == kBaseMul ? 1 : 3,
                       kOutputs = kOperation == kEcdh ? 1 : 2;
  static constexpr int kItemsToAGroup = 32;  // in the first and last kernels

 public:
  static constexpr const char* kName = std::array{"point-mul", "base-mul", "ecdh"}[kOperation];
  static constexpr std::array<limbench_kernel, 1> kKernels = {
      {{.size = sizeof(limbench_kernel),
        .lanes = Plan::kLanes,
        .symbol = "ladder",
        .scratch_bytes = sizeof(Start<N>) + sizeof(End<kChannels>)}}};

  explicit Multiplication(const limbench_request& request) : Job(request) {
    require_columns(request, std::vector<u32>(kInputs, N), std::vector<u32>(kOutputs, N));
    require(request.capacity <= 0x7fffffff, "too many items for one launch");
    const CurveNumbers<N> curve = curve_of<Config>(request);
    rns::Demands demands = Plan::kDemands;
    demands.passes = Plan::kPasses;
    const auto constants =
        Constants<N, kChannels>::of(curve, rns::bases_for<kChannels>(demands, curve.p));

    const opencl::Program& program = Plan::program();
    const auto rows = [&](u64 bytes) { return program.buffer(request.capacity * bytes); };
    constants_ = program.buffer(sizeof(constants));
    program.write(constants_, &constants, sizeof(constants));
    for (int i = 0; i < 3; ++i) inputs_[i] = i < kInputs ? rows(sizeof(Limbs<N>)) : inputs_[0];
    for (opencl::Owned& output : outputs_) output = rows(sizeof(Limbs<N>));
    input_status_ = rows(1), output_status_ = rows(1);
    starts_ = rows(sizeof(Start<N>)), ends_ = rows(sizeof(End<kChannels>));
    prepare_ = program.kernel("prepare");
    ladder_ = program.kernel("ladder");
    recover_ = program.kernel("recover");
  }

 private:
  void run(const Batch& batch, Stream, const limbench_launch& shape) override {
    require(shape.chain == 1, std::string(kName) + " has no chain, so its length must be 1");
    const opencl::Program& program = Plan::program();
    const u32 items = batch.count;
    const u64 bytes = items * sizeof(Limbs<N>), groups = ceil_div<u64>(items, kItemsToAGroup);
    for (int i = 0; i < kInputs; ++i) program.write(inputs_[i], batch.inputs[i].data, bytes);
    program.write(input_status_, batch.input_status, items);
    // So that an item which the kernels leave unwritten keeps its poison.
    program.write(output_status_, batch.output_status, items);

    program.launch(prepare_, groups, kItemsToAGroup, constants_, kOperation, items, inputs_[0],
                   inputs_[1], inputs_[2], input_status_, starts_);
    program.launch(ladder_, ceil_div<u64>(items, Config::per_block),
                   Plan::kLanes * Config::per_block, constants_, items, starts_, ends_);
    program.launch(recover_, groups, kItemsToAGroup, constants_, kOperation, items, starts_, ends_,
                   outputs_[0], outputs_[1], output_status_);

    for (int i = 0; i < kOutputs; ++i) program.read(batch.outputs[i].data, outputs_[i], bytes);
    program.read(batch.output_status, output_status_, items);
  }

  opencl::Owned prepare_, ladder_, recover_;
  opencl::Owned constants_, inputs_[3], input_status_, starts_, ends_, outputs_[2], output_status_;
};

// Residues are no limbs, so a checker can aim only at the words of the first and last kernels.
template <class Config>
struct Traits {
  static constexpr u32 kDevice = LIMBENCH_ON_OPENCL;
  static constexpr u32 kLimbBits = 32;
  static constexpr u32 kRadixBits = 32 * Config::kWords;
};

template <class Config>
using PointMul = Multiplication<Config, kPointMul>;
template <class Config>
using BaseMul = Multiplication<Config, kBaseMul>;
template <class Config>
using Ecdh = Multiplication<Config, kEcdh>;

}  // namespace limbench::ladder_opencl
