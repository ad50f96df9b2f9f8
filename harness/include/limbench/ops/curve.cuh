// The ABI's operations on curves, written once over the engine concept of curves/engine.cuh.
//
// Outside the engine, no branch or address depends on a key, a nonce or a point.
#pragma once

#include <array>
#include <vector>

#include "limbench/curves/signatures.cuh"

namespace limbench::ops {

// What an operation needs beside its engine's work.
struct CurveShape {
  int inputs, outputs;
  int points = 0, scalars = 0;  // scratch columns
  curves::Work work;
};

template <class Engine, CurveShape Shape>
class CurveJob : public Job {
 protected:
  using Curve = typename Engine::Curve;
  using Point = typename Curve::Point;
  using Items = curves::Items<Curve>;

 public:
  static constexpr std::array kKernels = {[] {
    limbench_kernel kernel = Engine::describe(Shape.work);
    kernel.scratch_bytes += Shape.points * Curve::kLanes * sizeof(Point) + (Shape.points > 0) +
                            Shape.scalars * sizeof(typename Curve::Plain);
    return kernel;
  }()};
  // A group without an item may write to any spare row, even with one lane: see curves::Row.
  static constexpr u64 kSpareRows = kWarpThreads;

  explicit CurveJob(const limbench_request& request)
      : Job(with_right_columns(request)),
        items_{Curve(request)},
        engine_(items_.curve, {request.capacity, [this](u64 bytes) { return rows<u8>(bytes); }},
                curves::Asked<Shape.work>{}) {
    for (int i = 0; i < Shape.points; ++i) items_.points[i] = {rows<Point>(Curve::kLanes)};
    for (int i = 0; i < Shape.scalars; ++i) scalars_[i] = rows<u32>(Curve::kWords);
    if (Shape.points > 0) items_.marks = rows<u8>(1);
  }

 protected:
  virtual void queue(const curves::Pass& pass) = 0;

  template <int First, int Count>
  void admit(const curves::Pass& pass) const {
    pass.run(curves::AdmitKernel<Curve, First, Count>{{}, items_}, pass.count);
    confine(pass, Count);
  }

  // The first so many points of each item must be multiples of the generator.
  void confine(const curves::Pass& pass, int points) const {
    if constexpr (Curve::kHasCofactor) {
      for (int index = 0; index < points; ++index) engine_.confine(pass, items_, index);
    }
  }

  template <class Steps>
  static void invert(const curves::Pass& pass, const Steps& steps) {
    curves::InversionKernel<Steps, Engine::kInversion, Engine::kSharesInversions>::run(pass, steps);
  }

  const u32* input(int column) const { return items_.batch.inputs[column].data; }

  Items items_;
  Engine engine_;
  u32* scalars_[2];

 private:
  static const limbench_request& with_right_columns(const limbench_request& request) {
    require_columns(request, std::vector<u32>(Shape.inputs, Curve::kWords),
                    std::vector<u32>(Shape.outputs, Curve::kWords));
    return request;
  }

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) final {
    require(shape.chain == 1, "an operation on a curve has no chain, so its length must be 1");
    items_.batch = batch;
    queue({batch.count, stream, shape});
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct PointAdd : CurveJob<Engine, CurveShape{4, 2, 2, 0, {.adds = true}}> {
  static constexpr const char* kName = "point-add";
  using PointAdd::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    this->template admit<0, 2>(pass);
    this->engine_.add(pass, items.points[0], items.points[1],
                      curves::MendSum<Curve, curves::WritePoint<Curve>>{{items}});
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct PointMul : CurveJob<Engine, CurveShape{3, 2, 1, 0, {.multiplies = true}}> {
  static constexpr const char* kName = "point-mul";
  using PointMul::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    this->template admit<1, 1>(pass);
    this->engine_.multiply(pass, this->input(0), items.points[0],
                           curves::WriteMultiple<Curve>{{items}});
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct BaseMul : CurveJob<Engine, CurveShape{1, 2, 0, 0, {.multiplies_base = true}}> {
  static constexpr const char* kName = "base-mul";
  using BaseMul::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    this->engine_.multiply_base(pass, this->input(0), curves::WritePoint<Curve>{this->items_});
  }
};

template <class Engine, class Curve = typename Engine::Curve>
struct Ecdh : CurveJob<Engine, CurveShape{3, 1, 1, 0, {.multiplies = true}}> {
  static constexpr const char* kName = "ecdh";
  using Ecdh::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    this->template admit<1, 1>(pass);
    this->engine_.multiply(pass, this->input(0), items.points[0],
                           curves::WriteSecret<Curve>{items});
  }
};

template <class Engine, class Scheme, class Curve = typename Engine::Curve>
struct Sign : CurveJob<Engine, CurveShape{3, 2, 0, 0, {.multiplies_base = true}}> {
  static constexpr const char* kName = Scheme::kSignName;
  using Sign::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    this->engine_.multiply_base(pass, this->input(curves::kNonce),
                                curves::WriteAbscissa<Curve>{items});
    this->invert(pass, curves::SigningSteps<Curve, Scheme>{items});
  }
};

template <class Engine, class Scheme, class Curve = typename Engine::Curve>
struct Verify : CurveJob<Engine, CurveShape{5, 0, 2, 2, {true, true, true}}> {
  static constexpr const char* kName = Scheme::kVerifyName;
  using Verify::CurveJob::CurveJob;

  void queue(const curves::Pass& pass) override {
    const auto& items = this->items_;
    auto& engine = this->engine_;
    this->template admit<0, 1>(pass);
    const curves::FactorSteps<Curve, Scheme> factors{items, this->scalars_[0], this->scalars_[1]};
    if constexpr (Scheme::kVerifyingInverts) {
      this->invert(pass, factors);
    } else {
      pass.run(curves::FactorKernel<decltype(factors)>{{}, factors}, pass.count);
    }
    engine.multiply(pass, factors.of_key, items.points[0], curves::KeepPoint<Curve>{items, 0});
    engine.multiply_base(pass, factors.of_generator, curves::KeepPoint<Curve>{items, 1});
    engine.add(pass, items.points[0], items.points[1],
               curves::MendSum<Curve, curves::WriteVerdict<Curve, Scheme>>{{items}});
  }
};

}  // namespace limbench::ops

// Declares the operations of a variant whose engine is the template Engine<Config>.
#define LIMBENCH_CURVE_OPERATIONS(Engine)                         \
  template <class Config>                                         \
  using Traits = FieldTraits<typename Config::field>;             \
  template <class Config>                                         \
  using PointAdd = ops::PointAdd<Engine<Config>>;                 \
  template <class Config>                                         \
  using PointMul = ops::PointMul<Engine<Config>>;                 \
  template <class Config>                                         \
  using BaseMul = ops::BaseMul<Engine<Config>>;                   \
  template <class Config>                                         \
  using Ecdh = ops::Ecdh<Engine<Config>>;                         \
  template <class Config>                                         \
  using EcdsaSign = ops::Sign<Engine<Config>, curves::Ecdsa>;     \
  template <class Config>                                         \
  using Sm2Sign = ops::Sign<Engine<Config>, curves::Sm2>;         \
  template <class Config>                                         \
  using EcdsaVerify = ops::Verify<Engine<Config>, curves::Ecdsa>; \
  template <class Config>                                         \
  using Sm2Verify = ops::Verify<Engine<Config>, curves::Sm2>
