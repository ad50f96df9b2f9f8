// ECM's stage 2 and set-up on the CPU: the plans of edwards-ecm, on GMP's low-level functions.
//
// Source:          edwards-ecm/programs, whose plans this follows. It is not GMP-ECM's method.
// Representation:  Montgomery form in GMP's limbs.
// Ranges:          any odd modulus from 3 up, prime or not, and any integers of its width.
// Cost:            the plan's, with a curve to a thread.
// Deviations:      none.
// Timing:          nothing here is constant-time.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "ecm_divisor.hpp"
#include "edwards-ecm/programs/stage_two.hpp"
#include "edwards-ecm/programs/suyama.hpp"
#include "operations.hpp"

namespace limbench::gmp {

namespace programs = edwards_ecm::programs;

template <class Config, class Operation>
class PlannedJob : public Job {
  static constexpr int kWords = Config::kWords;
  using Plain = Limbs<kWords>;
  using Element = typename Modulus<kWords>::Element;
  using Kind = programs::Phase::Kind;

 public:
  static constexpr const char* kName = Operation::kName;
  static constexpr std::array kKernels = {cpu_kernel(0)};

  explicit PlannedJob(const limbench_request& request)
      : Job(request),
        plan_(programs::plan_for<Operation>(request, std::numeric_limits<u32>::max(), kWords,
                                            Config::kModulusPerItem)) {
    if constexpr (!Config::kModulusPerItem) shared_modulus_ = modulus_of<Config>(request);
  }

 private:
  void run(const Batch& batch, Stream, const limbench_launch& launch) override {
    require(launch.chain == 1, std::string(kName) + " has no chain, so its length must be 1");
    // One more slot holds the last result.
    std::vector<Element> slots(plan_.slots + 1);
    for_each_item<Config::threads>(
        batch, [this, slots](const Row& row) mutable { return follow(row, slots.data()); });
  }

  bool follow(const Row& row, Element* slots) const {
    const Plain m = Config::kModulusPerItem ? Plain::read(row.input(plan_.input_words.size()))
                                            : shared_modulus_;
    if (m[0] % 2 == 0 || m == Plain{1}) return false;
    const Modulus<kWords> f(m);
    Plain gcd{1};
    for (const programs::Phase& phase : plan_.phases) {
      switch (phase.kind) {
        case Kind::begin:
          slots[phase.target] = f.load_montgomery(Plain{1}.limb);
          break;
        case Kind::load:
          slots[phase.target] = f.load_montgomery(row.input(phase.column));
          break;
        case Kind::store:
          f.store_montgomery(output_of(row, phase.column), slots[phase.source]);
          break;
        case Kind::run:
          for (u64 i = phase.begin; i < phase.end; ++i) {
            call(plan_.calls[i], f, row, slots);
          }
          break;
        case Kind::accumulate:
          for (u64 i = phase.begin; i < phase.end; ++i) {
            Element difference;
            f.sub(difference, slots[plan_.pairs[i].giant], slots[plan_.pairs[i].baby]);
            f.mul(slots[phase.target], slots[phase.target], difference);
          }
          break;
        case Kind::invert:
          if (gcd == Plain{1}) gcd = divisor_of(slots[phase.source], m);
          slots[phase.target] = inverse_or_zero(f, slots[phase.target]);
          break;
        case Kind::require_zero:
          if (slots[phase.source].length() != 0) return false;
          break;
        case Kind::note_twist:  // routines run whole
          break;
      }
    }
    gcd.write(output_of(row, 0));
    return true;
  }

  void call(u32 at, const Modulus<kWords>& f, const Row& row, Element* slots) const {
    using programs::Op;
    Element& last = slots[plan_.slots];
    const auto operand = [&](u32 slot) -> const Element& {
      return slot == programs::kLast ? last : slots[slot];
    };
    for (programs::Instruction now; (now = plan_.code[at]).op() != Op::end; ++at) {
      const Element& a = operand(now.a());
      if (now.op() == Op::add) f.add(last, a, operand(now.b()));
      if (now.op() == Op::sub) f.sub(last, a, operand(now.b()));
      if (now.op() == Op::mul) f.mul(last, a, operand(now.b()));
      if (now.op() == Op::sqr) f.sqr(last, a);
      if (now.op() == Op::copy || now.op() == Op::copy_if) last = a;
      if (now.op() == Op::copy_if && !now.finds_its_bit(row.input(0))) continue;
      if (now.target() != programs::kLast) slots[now.target()] = last;
    }
  }

  programs::Plan plan_;
  Plain shared_modulus_{};
};

template <class Config>
using EcmStage2 = PlannedJob<Config, programs::StageTwo>;
template <class Config>
using EcmCurves = PlannedJob<Config, programs::SuyamaCurves>;

}  // namespace limbench::gmp
