// ECM stage 1 on the CPU: the fast schedule of edwards-ecm, on GMP's low-level functions.
//
// Source:          edwards-ecm/extended.cuh, whose code this runs. It is not GMP-ECM's method.
// Representation:  extended coordinates, in Montgomery form in GMP's limbs.
// Ranges:          any odd modulus from 3 up, prime or not, and any integers of its width.
// Cost:            that schedule's, with a curve to a thread.
// Deviations:      none.
// Timing:          nothing here is constant-time.
#pragma once

#include <array>
#include <vector>

#include "ecm_divisor.hpp"
#include "edwards-ecm/extended.cuh"
#include "operations.hpp"

namespace limbench::gmp {

// As much of the field concept as a schedule calls.
template <int Words>
struct MontgomeryField {
  using Element = typename Modulus<Words>::Element;
  static constexpr int kLanes = 1;

  Modulus<Words> modulus;

  Element add(Element a, const Element& b) const { return modulus.add(a, a, b), a; }
  Element sub(Element a, const Element& b) const { return modulus.sub(a, a, b), a; }
  Element mul(Element a, const Element& b) const { return modulus.mul(a, a, b), a; }
  Element sqr(Element a) const { return modulus.sqr(a, a), a; }
  static Element select(bool condition, const Element& a, const Element& b) {
    return condition ? a : b;
  }
};

template <class Config>
class Ecm : public Job {
  static constexpr int kWords = Config::kWords;
  static constexpr int kLimbs = limbs_for(kWords);
  using Plain = Limbs<kWords>;
  using F = MontgomeryField<kWords>;
  using Element = typename F::Element;
  using Space = edwards_ecm::Workspace<Element, 1>;
  using Schedule = edwards_ecm::Extended<F, Space>;

 public:
  static constexpr const char* kName = "ecm";
  static constexpr std::array kKernels = {cpu_kernel(0)};

  explicit Ecm(const limbench_request& request)
      : Job(request),
        scalar_(edwards_ecm::Bounds::of(request), Schedule::kNarrowestWindow,
                Schedule::kWidestWindow) {
    if constexpr (!Config::kModulusPerItem) shared_modulus_ = modulus_of<Config>(request);
    require_columns(request, std::vector<u32>(Config::kModulusPerItem ? 5 : 4, kWords),
                    std::vector<u32>(3, kWords));
  }

 private:
  static constexpr int kTableSlots = edwards_ecm::kTableSlotsOf<Schedule>;

  void run(const Batch& batch, Stream, const limbench_launch& launch) override {
    require(launch.chain == 1, "ecm has no chain, so its length must be 1");
    std::vector<u32> memory(Space::words_for(kTableSlots));
    for_each_item<Config::threads>(batch, [this, memory](const Row& row) mutable {
      return stage_1(row, Space(memory.data(), kTableSlots, 0));
    });
  }

  bool stage_1(const Row& row, const Space& space) const {
    using namespace edwards_ecm;
    const Plain m =
        Config::kModulusPerItem ? Plain::read(row.input(kInputModulus)) : shared_modulus_;
    if (m[0] % 2 == 0 || m == Plain{1}) return false;
    const F f{Modulus<kWords>(m)};
    const auto load = [&](int column) { return f.modulus.load_montgomery(row.input(column)); };
    const Element a = load(kInputA), d = load(kInputD), x = load(kInputX), y = load(kInputY);
    const Element one = f.modulus.load_montgomery(Plain{1}.limb);
    if (!mpn_zero_p(off_curve_by(f, a, d, {x, y, one}), kLimbs)) return false;

    space.flags() = mpn_zero_p(f.add(a, one), kLimbs) ? 0 : u32{kNotMinusOne};
    space.set(kA, a);
    space.set(kD, d);
    space.set_point({x, y, one});
    const Schedule schedule(f, space);
    const Step* steps = scalar_.steps().data();
    for (const Scalar::Block& block : scalar_.blocks()) {
      if (block.entries > 0) {
        schedule.tabulate(block.entries, m.limb);
        space.set_point({Element{}, one, one});
      }
      space.set_point(schedule.run(steps + block.begin, steps + block.end));
    }
    finish(row, f, m, space.point());
    return true;
  }

  static void finish(const Row& row, const F& f, const Plain& m,
                     const edwards_ecm::Projective<Element>& point) {
    using namespace edwards_ecm;
    divisor_of(point.x, m).write(output_of(row, kOutputGcd));
    const Element inverse = inverse_or_zero(f.modulus, point.z);
    f.modulus.store_montgomery(output_of(row, kOutputX), f.mul(point.x, inverse));
    f.modulus.store_montgomery(output_of(row, kOutputY), f.mul(point.y, inverse));
  }

  edwards_ecm::Scalar scalar_;
  Plain shared_modulus_{};
};

}  // namespace limbench::gmp
