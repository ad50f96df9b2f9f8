// Recovering and verifying signatures on secp256k1 in the least time: a block of four warps to
// each, and five lanes to each product.
//
// Source:          ours, from the right-to-left binary method; the complete formulas of Renes,
//                  Costello and Batina 2016; and the endomorphism and the table of `jacobian`.
// Representation:  ten signed limbs of 26 bits, in shared memory; projective points.
// Ranges:          any input. No pair of points is a special case.
// Cost:            266 products one after another, eight more around them, and one division.
//                  docs/right-to-left.md derives it.
// Timing:          it depends on the inputs, all of which are public.
//
// The other files, in the order to read them:
//
//   number.cuh, multiplier.cuh, division.cuh  the arithmetic, across a warp's lanes
//   layout.cuh                                what lies in shared memory
//   chain.cuh, sum.cuh                        doubling, with the square root; adding
//   combination.cuh                           the four warps' tasks
#pragma once

#include <array>

#include "combination.cuh"
#include "division.cuh"

namespace limbench::right_to_left {

// Each operation is a combination u R + v G. Its scheme is an item's input columns, and has
//
//   kInfinite      the bits of an input status that mark a point as infinite
//   admits         whether the inputs are in range
//   abscissa, odd  R's abscissa, and the parity of its ordinate
//   ordinate       R's ordinate, or null if that is to be found
//   put_scalars    leaves u and v in kScalars
//   accepts        judges the point in kResult, and leaves its kOutputs results there

// Whether the point in kResult is finite. If so, its first two slots become x and y.
LIMBENCH_DEVICE bool make_affine(const Plain& p) {
  const Plain z = canonical(at(kResult + kZ), p);
  if (is_zero(z)) return false;
  put(kResult + kZ, z);
  divide(kResult, kP);
  return true;
}

// u = a / divisor and v = b / divisor.
LIMBENCH_DEVICE void put_quotients(const Number& a, const Number& b, const Plain& divisor) {
  put(kScalars, a), put(kScalars + 1, b), put(kScalars + 2, divisor);
  divide(kScalars, kN);
}

LIMBENCH_DEVICE bool in_range(const Plain& x, const Plain& n) { return !is_zero(x) && below(x, n); }

// Whether r + n is below p.
LIMBENCH_DEVICE bool may_exceed_order(const Plain& r, const Plain& p, const Plain& n) {
  return below(add_cc(r.slice<9>(), n.slice<9>()), p.slice<9>());
}

// The key is (s R - e G) / r.
struct Recovery {
  static constexpr const char* kName = "ecdsa-recover";
  static constexpr int kOutputs = 2, kInfinite = 0;
  Plain e, r, s, v;

  LIMBENCH_DEVICE bool admits(const Plain& p, const Plain& n) const {
    return in_range(r, n) && in_range(s, n) && below(v, Plain{may_exceed_order(r, p, n) ? 4u : 2u});
  }
  LIMBENCH_DEVICE Plain abscissa(const Plain& n) const { return select(v[0] & 2, add_cc(r, n), r); }
  LIMBENCH_DEVICE const Plain* ordinate() const { return nullptr; }
  LIMBENCH_DEVICE bool odd() const { return v[0] & 1; }
  LIMBENCH_DEVICE void put_scalars() const { put_quotients(Number::of(s), -Number::of(e), r); }
  LIMBENCH_DEVICE bool accepts(const Plain& p, const Plain&) const { return make_affine(p); }
};

// With the key as R, (r R + e G) / s has the abscissa r or r + n. That needs no second division.
struct Verification {
  static constexpr const char* kName = "ecdsa-verify";
  static constexpr int kOutputs = 0, kInfinite = 1;
  Plain x, y, e, r, s;

  LIMBENCH_DEVICE bool admits(const Plain& p, const Plain& n) const {
    return in_range(r, n) && in_range(s, n) && below(x, p) && below(y, p);
  }
  LIMBENCH_DEVICE Plain abscissa(const Plain&) const { return x; }
  LIMBENCH_DEVICE const Plain* ordinate() const { return &y; }
  LIMBENCH_DEVICE bool odd() const { return y[0] & 1; }
  LIMBENCH_DEVICE void put_scalars() const { put_quotients(Number::of(r), Number::of(e), s); }

  LIMBENCH_DEVICE bool accepts(const Plain& p, const Plain& n) const {
    enum : Slot { kR = kEntries, kRZ, kNZ, kDifferences };
    put(kR, r);
    const Multiplier lanes;
    lanes.multiply(lanes.own({{kRZ, kR, kResult + kZ}, {kNZ, kN, kResult + kZ}}));
    lanes.add(lanes.own<3>({{kDifferences, {{1, kResult + kZ}}},
                            {kDifferences + 1, {{1, kResult + kX}, {-1, kRZ}}},
                            {kDifferences + 2, {{1, kResult + kX}, {-1, kRZ}, {-1, kNZ}}}}));
    const u32 zero = ptx::ballot(is_zero(canonical(at(kDifferences + lane_in_warp() % 3), p)));
    return !(zero & 1) && (zero & 2 || (zero & 4 && may_exceed_order(r, p, n)));
  }
};

// With the key as R, s G - e R has the abscissa r and an even ordinate.
struct SchnorrVerification {
  static constexpr const char* kName = "schnorr-verify";
  static constexpr int kOutputs = 0, kInfinite = 0;
  Plain x, e, r, s;

  LIMBENCH_DEVICE bool admits(const Plain& p, const Plain& n) const {
    return below(x, p) && below(s, n);
  }
  LIMBENCH_DEVICE Plain abscissa(const Plain&) const { return x; }
  LIMBENCH_DEVICE const Plain* ordinate() const { return nullptr; }
  LIMBENCH_DEVICE bool odd() const { return false; }
  LIMBENCH_DEVICE void put_scalars() const { put(kScalars, -Number::of(e)), put(kScalars + 1, s); }

  LIMBENCH_DEVICE bool accepts(const Plain& p, const Plain&) const {
    if (!make_affine(p)) return false;
    const bool has_y = lane_in_warp() % 2;
    const Plain own = canonical(at(kResult + has_y), p);
    return ptx::ballot(has_y ? own[0] % 2 != 0 : !is_zero(sub_cc(own, r))) == 0;
  }
};

template <class Config, class Scheme>
struct CombinationKernel : KernelTraits<kWarps * kWarpThreads> {
  static constexpr int kMaxBlockThreads = kLanes, kBlockThreads = kLanes, kBlockGrain = kLanes;
  static constexpr int kInputs = sizeof(Scheme) / sizeof(Plain);
  static constexpr int kSharedBytesPerBlock = sizeof(Shared) + sizeof(Scheme);

  Batch batch;
  Combination<Config> combination;

  LIMBENCH_DEVICE void operator()() const {
    const u64 item = ptx::block_index();
    const int thread = ptx::thread_in_block();
    Scheme& scheme = *reinterpret_cast<Scheme*>(&shared() + 1);
    if (thread < 8 * kInputs) {
      reinterpret_cast<u32*>(&scheme)[thread] =
          batch.inputs[thread / 8].data[8 * item + thread % 8];
    }
    const u8 status = batch.input_status[item];
    combination.prepare();
    ptx::sync_block();

    // The shuffle shows the compiler that a warp keeps together.
    const auto task = static_cast<Task>(ptx::shuffle(thread / kWarpThreads, 0, kWarpThreads));
    const Plain p = Config::modulus(), &n = combination.n;
    const bool absent = status & (LIMBENCH_ITEM_INVALID | Scheme::kInfinite);
    bool valid = ptx::ballot(absent || !scheme.admits(p, n)) == 0;
    if (task != kGenerator) {
      if (!valid) return;
      if (task != kDoubling) return combination.add_half(task);
      return combination.double_point(scheme.abscissa(n), scheme.ordinate());
    }
    if (valid) {
      scheme.put_scalars();
      valid = combination.add_all(scheme.odd()) && scheme.accepts(p, n);
    }
    const int lane = lane_in_warp();
    if (valid && lane < Scheme::kOutputs) {
      canonical(at(kResult + lane), p).write(batch.outputs[lane].data + 8 * item);
    }
    if (lane == 0) batch.output_status[item] = valid ? LIMBENCH_ITEM_OK : LIMBENCH_ITEM_INVALID;
  }
};

template <class Config, class Scheme>
class SignatureJob : public Job {
  using Kernel = CombinationKernel<Config, Scheme>;
  using Curve = typename Combination<Config>::Curve;
  using Table = typename Combination<Config>::Table;

 public:
  static constexpr const char* kName = Scheme::kName;
  static constexpr std::array kKernels = {[] {
    limbench_kernel kernel = kernel_info<Kernel>("CombinationKernel", 0);
    kernel.table_bytes = Table::kBytes;
    return kernel;
  }()};

  explicit SignatureJob(const limbench_request& request) : SignatureJob(request, Curve(request)) {}

 private:
  SignatureJob(const limbench_request& request, const Curve& curve)
      : Job(request), table_(Table::of(curve)), combination_(curve.numbers, table_.get()) {
    require_columns(request, std::vector<u32>(Kernel::kInputs, 8),
                    std::vector<u32>(Scheme::kOutputs, 8));
  }

  void run(const Batch& batch, Stream stream, const limbench_launch& shape) override {
    require(shape.chain == 1, "an operation on a curve has no chain, so its length must be 1");
    limbench::launch(Kernel{{}, batch, combination_}, batch.count, stream, shape);
  }

  std::shared_ptr<void> table_;
  Combination<Config> combination_;
};

template <class Config>
using EcdsaRecover = SignatureJob<Config, Recovery>;
template <class Config>
using EcdsaVerify = SignatureJob<Config, Verification>;
template <class Config>
using SchnorrVerify = SignatureJob<Config, SchnorrVerification>;

template <class Config>
struct Traits {
  static constexpr u32 kDevice = kKernelDevice;
  static constexpr u32 kLimbBits = right_to_left::kLimbBits, kRadixBits = 0;
};

}  // namespace limbench::right_to_left
