// The ABI's operations on a point that is given by its abscissa, over the engine concept of
// curves/engine.cuh. All their inputs are public, and their time depends on them.
#pragma once

#include "limbench/curves/compressed.cuh"
#include "limbench/ops/curve.cuh"

namespace limbench::ops {

template <class Engine, CurveShape Shape>
class CompressedJob : public CurveJob<Engine, Shape> {
  using Base = CurveJob<Engine, Shape>;
  using Curve = typename Engine::Curve;
  using Roots = curves::SquareRoots<Curve>;

 public:
  static constexpr std::array kKernels = {[] {
    limbench_kernel kernel = Base::kKernels[0];
    if (!Shape.work.combines) {
      kernel = kernel_info<KernelTraits<Curve::kLanes>>("LiftKernel", 0);
      kernel.scratch_bytes = Base::kKernels[0].scratch_bytes;
    }
    kernel.table_bytes += Roots::kMostBytes;
    return kernel;
  }()};

  explicit CompressedJob(const limbench_request& request)
      : Base(request), roots_(this->items_.curve, tables_) {}

 protected:
  template <class Columns>
  void lift(const curves::Pass& pass) const {
    const curves::LiftKernel<Curve, Columns> kernel{{}, this->items_, roots_};
    if constexpr (Shape.work.combines) {
      pass.run(kernel, pass.count);
    } else {
      pass.run_main(kernel, pass.count);
    }
    this->confine(pass, 1);
  }

  std::shared_ptr<void> tables_;
  Roots roots_;
};

inline constexpr curves::Work kCombining{false, true, true, true};
inline constexpr CurveShape kSchnorrShape{4, 0, 1, 0, kCombining};

template <class Engine, class Curve = typename Engine::Curve>
struct Decompress : CompressedJob<Engine, CurveShape{2, 1, 1, 0, {}}> {
  static constexpr const char* kName = "decompress";
  using Decompress::CompressedJob::CompressedJob;

  void queue(const curves::Pass& pass) override {
    this->template lift<curves::Decompression>(pass);
    pass.run(curves::OrdinateKernel<Curve>{{}, this->items_}, pass.count);
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct EcdsaRecover : CompressedJob<Engine, CurveShape{4, 2, 1, 2, kCombining}> {
  static constexpr const char* kName = "ecdsa-recover";
  using EcdsaRecover::CompressedJob::CompressedJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    this->template lift<curves::Recovery>(pass);
    const curves::RecoverySteps<Curve> factors{items, this->scalars_[0], this->scalars_[1]};
    this->invert(pass, factors);
    this->engine_.combine(pass, factors.of_generator, factors.of_point, items.points[0],
                          curves::WriteKey<Curve>{items});
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct SchnorrVerify : CompressedJob<Engine, kSchnorrShape> {
  static constexpr const char* kName = "schnorr-verify";
  using SchnorrVerify::CompressedJob::CompressedJob;

  void queue(const curves::Pass& pass) override {
    using curves::Schnorr;
    const auto& items = this->items_;
    this->template lift<Schnorr>(pass);
    this->engine_.combine(pass, this->input(Schnorr::kS), this->input(Schnorr::kChallenge),
                          items.points[0], curves::WriteSchnorrVerdict<Curve>{items});
  }
};

}  // namespace limbench::ops
