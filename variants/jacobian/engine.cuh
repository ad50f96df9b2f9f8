// Points and signatures in Jacobian coordinates, a point to a thread, over any field.
//
// Source:          Szerwinski and Güneysu 2008, section 5.3, for `method=binary`, which is also
//                  taken for Zheng et al.'s "simple" multiplication; Xiong et al. 2025,
//                  section 5.3, for `naf` and `table=1`. The fast settings cite their own.
// Representation:  (X / Z^2, Y / Z^3) in the field's form. A last kernel makes results affine.
// Ranges:          any group of odd prime order on a curve, and any scalar.
// Cost:            at 256 bits with a = -3, 252 doublings and 63 additions, or about 2900 products;
//                  1700 with GLV. A fixed base takes ten for each window of its table.
// Deviations:      infinity, equal points and opposite points are handled; Szerwinski omits them.
// Timing:          with `scalars=secret`, no branch or address depends on a scalar or a point.
//
// The other files, in the order to read them:
//
//   formulas.cuh               the group law
//   bitwise.cuh                the papers' plain methods
//   digits.cuh, lookup.cuh     a scalar's digits, and reading a table by a secret one
//   window.cuh, glv.cuh        an unknown point
//   eisenstein.cuh             the same where a = 0, for a public scalar
//   subgroup.cuh               the test that a curve with a cofactor needs
//   table.cuh, fixed_base.cuh  the generator
//   settings.cuh, tuning.cuh   what the knobs choose, and what the field does
//   compressed.cuh             where the operations start that are given only an abscissa
//   twisted_schnorr.cuh        one of them, without its square root
#pragma once

#include "eisenstein.cuh"
#include "fixed_base.cuh"
#include "glv.cuh"
#include "limbench/ops/curve.cuh"
#include "settings.cuh"
#include "subgroup.cuh"
#include "window.cuh"

namespace limbench::jacobian {

using curves::Pass;
using curves::Row;

template <class Curve>
using Results = curves::PerLane<Jacobian<Curve>, Curve::kLanes>;

// The two multiples that a signature's check adds up.
template <class Curve>
struct Halves {
  Results<Curve> of_generator, of_point;
};

// Only a cofactor is a reason to look at the length of n.
template <class Curve>
using EndomorphismOf =
    Endomorphism<Curve::kWords, Curve::kHasCofactor ? Curve::kScalarBits : 32 * Curve::kWords>;

template <class Curve>
struct PointKernel : KernelTraits<Curve::kLanes> {
  static constexpr int kMaxBlockThreads = Tuning<Curve>::kBlockThreads;

  Curve curve;
  Results<Curve> results;
  u64 count;

  LIMBENCH_DEVICE Row row() const { return curves::own_row<Curve::kLanes>(count); }
  LIMBENCH_DEVICE bool absent() const {
    return !Lanes<Curve::kLanes>::anyone_needs(!row().is_spare());
  }
  LIMBENCH_DEVICE auto scalar(const u32* scalars) const {
    return curve.reduced(scalars + row().source * Curve::kWords);
  }
};

template <class Curve, bool Secret>
struct SumKernel : PointKernel<Curve> {
  curves::Points<Curve> first, second;

  LIMBENCH_DEVICE void operator()() const {
    if (this->absent()) return;
    const Formulas<Curve> group(this->curve);
    const Row row = this->row();
    const auto p = first[row.source], q = second[row.source];
    const auto run = group.field.sub(q.x, p.x);
    const auto [x, y] = group.add_on_one_z(p, run, group.field.sub(q.y, p.y)).sum;
    this->results[row.target] = group.template mended<Secret>({x, y, run}, false, q);
  }
};

template <class Settings, class Curve = typename Settings::Curve>
struct UnknownPointKernel : PointKernel<Curve> {
  using Glv = EndomorphismOf<Curve>;
  const u32* scalars;
  curves::Points<Curve> points;
  Glv glv;

  LIMBENCH_DEVICE void operator()() const {
    constexpr bool kWindows =
        Settings::kMethod == Method::glv || Settings::kMethod == Method::window;
    if (!(kWindows && ptx::kLockstepWaits) && this->absent()) return;
    this->results[this->row().target] =
        multiply(Formulas<Curve>(this->curve), points[this->row().source], this->scalar(scalars));
  }

 private:
  LIMBENCH_DEVICE Jacobian<Curve> multiply(const Formulas<Curve>& group,
                                           const typename Curve::Point& point,
                                           const typename Curve::Plain& k) const {
    constexpr bool kSecret = Settings::kSecret;
    constexpr int kWindow = Settings::kWindow;
    using Digits = OddDigits<Curve::kWords>;
    if constexpr (Settings::kMethod == Method::glv) {
      Digits halves[2];
      glv.split(k, halves);
      return by_windows<kSecret, kWindow, Glv::kHalfBits>(group, point, halves, glv.beta.limb);
    } else if constexpr (Settings::kMethod == Method::window) {
      const Digits whole[1] = {Digits::modulo(this->curve.numbers.n, k)};
      return by_windows<kSecret, kWindow, Curve::kScalarBits>(group, point, whole);
    } else if constexpr (Settings::kMethod == Method::naf) {
      return by_naf<kSecret>(group, point, k);
    } else {
      return double_and_add<kSecret>(group, group.inlined(), point, Curve::kScalarBits, k);
    }
  }
};

template <class Curve>
struct EisensteinKernel : PointKernel<Curve> {
  using Table = eisenstein::Table<Curve>;
  const u32* scalars;
  curves::Points<Curve> points;
  EndomorphismOf<Curve> glv;
  curves::PerLane<Table, Curve::kLanes> tables;

  LIMBENCH_DEVICE void operator()() const {
    if (!ptx::kLockstepWaits && this->absent()) return;
    typename EndomorphismOf<Curve>::Half halves[2];
    glv.template reduce<true>(this->scalar(scalars), halves);
    const eisenstein::Digits<Curve::kScalarBits> digits(halves);
    Table& table = tables[this->row().target];
    this->results[this->row().target] = eisenstein::multiply(
        Formulas<Curve>(this->curve), points[this->row().source], digits.at, glv.beta.limb, table);
  }
};

template <class Curve>
struct HalvesKernel : PointKernel<Curve> {
  Results<Curve> of_generator;

  LIMBENCH_DEVICE void operator()() const {
    if (this->absent()) return;
    const Row row = this->row();
    this->results[row.target] =
        Formulas<Curve>(this->curve).sum(of_generator[row.source], this->results[row.source]);
  }
};

template <class Curve, class Base>
struct FixedPointKernel : PointKernel<Curve> {
  static constexpr bool kCooperates = Curve::kLanes > 1 || Base::kShuffles;
  const u32* scalars;
  Base base;

  LIMBENCH_DEVICE void operator()() const {
    using Together = Lanes<Base::kShuffles ? kWarpThreads : Curve::kLanes>;
    if (!Together::anyone_needs(!this->row().is_spare())) return;
    this->results[this->row().target] = base.multiply(this->curve, this->scalar(scalars));
  }
};

template <class Curve, class Finish>
struct AffineSteps {
  using Field = typename Curve::Coordinates;
  Curve curve;
  Results<Curve> results;
  Finish finish;

  LIMBENCH_DEVICE Field field() const { return curve.field(); }
  LIMBENCH_DEVICE auto element(const Field&, Row row) const { return results[row.source].z; }
  LIMBENCH_DEVICE void use(const Field& field, Row row, const typename Curve::Element& inverse,
                           bool infinite) const {
    const Jacobian<Curve>& point = results[row.source];
    finish(field, row, scale<Curve>(field, {point.x, point.y}, inverse), infinite);
  }
};

template <class Config>
class Engine {
  using Settings = jacobian::Settings<Config>;
  static constexpr bool kEisenstein = Settings::kMethod == Method::eisenstein;

 public:
  using Curve = typename Settings::Curve;
  static constexpr curves::Inversion kInversion = Settings::kInversion;
  static constexpr bool kSharesInversions = Settings::kSharesInversions;

  static constexpr limbench_kernel describe(curves::Work work) {
    const char* symbol = work.multiplies ? (kEisenstein ? "EisensteinKernel" : "UnknownPointKernel")
                         : work.multiplies_base ? "FixedPointKernel"
                                                : "SumKernel";
    limbench_kernel kernel = kernel_info<PointKernel<Curve>>(symbol, 0);
    kernel.table_bytes = work.multiplies_base ? Base::Table::kBytes : 0;
    kernel.scratch_bytes = (1 + work.combines) * Curve::kLanes * sizeof(Jacobian<Curve>);
    if (kEisenstein) kernel.scratch_bytes += Curve::kLanes * sizeof(eisenstein::Table<Curve>);
    return kernel;
  }

  template <curves::Work Work>
  Engine(const Curve& curve, const curves::Memory& memory, curves::Asked<Work>)
      : curve_(curve), results_{memory.rows<Jacobian<Curve>>(Curve::kLanes)} {
    if constexpr (Work.multiplies_base) table_ = Base::Table::of(curve);
    if constexpr (Work.combines) of_generator_ = {memory.rows<Jacobian<Curve>>(Curve::kLanes)};
    if constexpr (kEisenstein) tables_ = {memory.rows<eisenstein::Table<Curve>>(Curve::kLanes)};
    constexpr bool kSplits = Settings::kMethod == Method::glv || kEisenstein;
    if constexpr (kSplits ||
                  (Curve::kHasCofactor && Curve::kHasEndomorphism && Curve::kLargeOrder)) {
      const Lattice lattice(curve.numbers, curve.cofactor());
      glv_ = {lattice, curve.numbers.n};
      annihilator_ = annihilator_.of(lattice);
    }
  }

  template <class Finish>
  void add(const Pass& pass, curves::Points<Curve> first, curves::Points<Curve> second,
           const Finish& finish) const {
    run(pass, SumKernel<Curve, Settings::kSecret>{common(pass), first, second}, finish);
  }

  template <class Finish>
  void multiply(const Pass& pass, const u32* scalars, curves::Points<Curve> points,
                const Finish& finish) const {
    run(pass, point_kernel(pass, scalars, points), finish);
  }

  template <class Finish>
  void multiply_base(const Pass& pass, const u32* scalars, const Finish& finish) const {
    run(pass, FixedPointKernel<Curve, Base>{common(pass), scalars, base()}, finish);
  }

  template <class Finish>
  void combine(const Pass& pass, const u32* of_generator, const u32* of_point,
               curves::Points<Curve> points, const Finish& finish) const {
    const Halves<Curve> halves = multiply_both(pass, of_generator, of_point, points);
    run(pass, HalvesKernel<Curve>{common(pass), halves.of_generator}, finish);
  }

  // Beyond the engine concept: what `combine` adds up.
  Halves<Curve> multiply_both(const Pass& pass, const u32* of_generator, const u32* of_point,
                              curves::Points<Curve> points) const {
    const PointKernel<Curve> apart{{}, curve_, of_generator_, pass.count};
    pass.run_main(FixedPointKernel<Curve, Base>{apart, of_generator, base()}, pass.count);
    pass.run_main(point_kernel(pass, of_point, points), pass.count);
    return {of_generator_, results_};
  }

  void confine(const Pass& pass, const curves::Items<Curve>& items, int index) const {
    pass.run(SubgroupKernel<Curve>{{}, items, index, annihilator_}, pass.count);
  }

 private:
  using Base = FixedBase<Curve, Settings::kTable, Settings::kSecret>;

  PointKernel<Curve> common(const Pass& pass) const { return {{}, curve_, results_, pass.count}; }

  Base base() const { return {{static_cast<typename Curve::Point*>(table_.get())}}; }

  auto point_kernel(const Pass& pass, const u32* scalars, curves::Points<Curve> points) const {
    if constexpr (kEisenstein) {
      return EisensteinKernel<Curve>{common(pass), scalars, points, glv_, tables_};
    } else {
      return UnknownPointKernel<Settings>{common(pass), scalars, points, glv_};
    }
  }

  template <class Kernel, class Finish>
  void run(const Pass& pass, const Kernel& kernel, const Finish& finish) const {
    pass.run_main(kernel, pass.count);
    using Steps = AffineSteps<Curve, Finish>;
    curves::InversionKernel<Steps, kInversion, kSharesInversions>::run(pass,
                                                                       {curve_, results_, finish});
  }

  Curve curve_;
  Results<Curve> results_, of_generator_{};
  curves::PerLane<eisenstein::Table<Curve>, Curve::kLanes> tables_{};
  std::shared_ptr<void> table_;
  EndomorphismOf<Curve> glv_{};
  Annihilator<Curve::kWords> annihilator_ = Annihilator<Curve::kWords>::of(curve_.numbers.n);
};

LIMBENCH_CURVE_OPERATIONS(Engine);

}  // namespace limbench::jacobian
