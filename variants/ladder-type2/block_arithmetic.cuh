// RNS Montgomery multiplication as the paper runs it: a thread for each pair of 16-bit channels,
// several multiplications to a block, and barriers between the steps.
//
// Source:          Antão, Bajard and Sousa 2012, Figure 2 and Table 5.
// Representation:  a residue in each base; that of the second is divided by B_i, which makes it xi.
// Ranges:          takes products in [0, A p), returns [0, (n + 2) p).
// Cost:            2n + 6 channel products in each thread, and three barriers for a whole set.
#pragma once

#include <array>
#include <type_traits>

#include "channel.cuh"
#include "limbench/ptx/cooperate.cuh"
#include "schedule.cuh"

namespace limbench::ladder {

template <int Count, int Passes, Setting kSetting>
class BlockArithmetic {
  struct Nothing {};
  using Mu = Setting::Mu;
  using Digit = std::uint16_t;
  static constexpr bool kShenoy = kSetting.extension == rns::Exact::shenoy;
  static constexpr int kLargestSet = 7;

  // What the threads of one multiplication pass to each other.
  struct Exchange {
    Digit xi[2][kLargestSet][Count];  // [direction]
    Digit alpha[kLargestSet];
  };

 public:
  static constexpr int kLanes = Count + kShenoy;

  // A kernel's parameters are its constant memory.
  struct Parameters {
    Constants<Count> constants;
    std::conditional_t<kSetting.mu == Mu::precomputed, MuTable<Count>, Nothing> mu;

    template <int N>
    static Parameters of(const rns::Bases<Count>& bases, const Limbs<N>& p) {
      Parameters made{Constants<Count>::of(bases, p), {}};
      if constexpr (kSetting.mu == Mu::precomputed) {
        made.mu = MuTable<Count>::of(bases, made.constants);
      }
      return made;
    }
  };

  struct Shared {
    std::conditional_t<kSetting.shared_constants, Constants<Count>, Nothing> constants;
    std::conditional_t<kSetting.mu == Mu::computed, MuTable<Count>, Nothing> mu;
    Exchange exchange[kSetting.per_block];
  };

  // All threads of the block construct it, and call `multiply`, together. Those that have no item
  // only keep the barriers.
  LIMBENCH_DEVICE BlockArithmetic(const Parameters& parameters, u64 items)
      : parameters_(parameters),
        shared_(*static_cast<Shared*>(ptx::shared_memory())),
        lane_(ptx::thread_in_block() % kLanes),
        slot_(ptx::thread_in_block() / kLanes),
        working_(slot_ < kSetting.per_block && item() < items) {
    if constexpr (kSetting.shared_constants) {
      if (slot_ == 0) shared_.constants.thread[lane_] = parameters.constants.thread[lane_];
      if (ptx::thread_in_block() == 0) shared_.constants.kawamura = parameters.constants.kawamura;
      ptx::sync_block();
    }
    if constexpr (kSetting.mu == Mu::computed) {
      for (int j = slot_; slot_ < kSetting.per_block && j < Count; j += kSetting.per_block) {
        shared_.mu.entry[kToSecond][j][lane_] = cofactor(kToSecond, j);
        shared_.mu.entry[kToFirst][j][lane_] = cofactor(kToFirst, j);
      }
      ptx::sync_block();
    }
  }

  LIMBENCH_DEVICE u64 item() const { return ptx::block_index() * kSetting.per_block + slot_; }
  LIMBENCH_DEVICE bool working() const { return working_; }
  LIMBENCH_DEVICE int lane() const { return lane_; }

  // The plain residues of an integer, by Horner's rule on its 16-bit digits.
  template <int N>
  LIMBENCH_DEVICE Residues residues_of(const Limbs<N>& x) const {
    Residues sum{};
#pragma unroll 1
    for (int i = 2 * N - 1; i >= 0; --i) {
      const u32 digit = (x[i / 2] >> i % 2 * kChannelBits) % kChannelRadix;
      sum = {first().mul(sum.first, kChannelRadix - first().m, digit),
             second().mul(sum.second, kChannelRadix - second().m, digit)};
    }
    return sum;
  }

  // From plain residues to the form that `multiply` takes and gives, and back.
  LIMBENCH_DEVICE Residues scaled(const Residues& x) const {
    return {x.first, second().mul(x.second, own().cofactor_inverse)};
  }
  LIMBENCH_DEVICE Residues unscaled(const Residues& x) const {
    return {x.first, second().mul(x.second, own().cofactor)};
  }

  // These are exact while the result lies within the bases' range. `product` takes plain residues.
  LIMBENCH_DEVICE Residues add(const Residues& x, const Residues& y) const {
    return {first().add(x.first, y.first), second().add(x.second, y.second)};
  }
  LIMBENCH_DEVICE Residues sub(const Residues& x, const Residues& y) const {
    return {first().sub(x.first, y.first), second().sub(x.second, y.second)};
  }
  LIMBENCH_DEVICE Residues product(const Residues& x, const Residues& y) const {
    return {first().mul(x.first, y.first), second().mul(x.second, y.second)};
  }
  LIMBENCH_DEVICE Residues times(u32 small, const Residues& x) const {
    return product({small, small}, x);
  }

  // Each product, divided by A modulo p. The steps are those of Table 5.
  template <int Size>
  LIMBENCH_DEVICE std::array<Residues, Size> multiply(const Factors<Residues> (&set)[Size]) const {
    static_assert(Size <= kLargestSet);
    std::array<Residues, Size> z{};
    const bool in_base = working_ && lane_ < Count;
    if (in_base) {
#pragma unroll
      for (int k = 0; k < Size; ++k) {
        const u32 t = first().mul(set[k].left.first, set[k].right.first);
        exchange().xi[kToSecond][k][lane_] = first().mul(t, own().r);
      }
    }
    ptx::sync_block();
    if (in_base) {
      reduce_in_second<Size>(set, z);
#pragma unroll
      for (int k = 0; k < Size; ++k) exchange().xi[kToFirst][k][lane_] = z[k].second;
    }
    ptx::sync_block();
    if (working_ && lane_ == kLanes - 1) find_alphas<Size>(set, z);
    ptx::sync_block();
    if (in_base) {
      const auto sums = extend<Size>(kToFirst);
#pragma unroll
      for (int k = 0; k < Size; ++k) {
        z[k].first = first().mul(exchange().alpha[k], own().correction, sums[k]);
      }
    }
    return z;
  }

 private:
  template <int Size>
  LIMBENCH_DEVICE void reduce_in_second(const Factors<Residues> (&set)[Size],
                                        std::array<Residues, Size>& z) const {
    const auto quotients = extend<Size>(kToSecond);
#pragma unroll
    for (int k = 0; k < Size; ++k) {
      const u32 t = second().mul(set[k].left.second, set[k].right.second);
      z[k].second = second().mul(second().mul(quotients[k], own().s, t), own().t);
    }
  }

  // Step 3, in one thread: equation 7 in Shenoy's channel, or equation 22.
  template <int Size>
  LIMBENCH_DEVICE void find_alphas(const Factors<Residues> (&set)[Size],
                                   std::array<Residues, Size>& z) const {
    std::array<u32, Size> alphas{};
    if constexpr (kShenoy) {
      reduce_in_second<Size>(set, z);
      alphas = extend<Size>(kToFirst);
#pragma unroll
      for (int k = 0; k < Size; ++k) {
        alphas[k] = first().mul(first().sub(alphas[k], z[k].second), own().correction);
      }
    } else {
      const rns::Kawamura kawamura = constants().kawamura;
#pragma unroll
      for (int k = 0; k < Size; ++k) {
        for (const u32 xi : exchange().xi[kToFirst][k]) {
          alphas[k] += xi >> (kChannelBits - kawamura.bits);
        }
        alphas[k] = (alphas[k] + kawamura.offset) >> kawamura.bits;
      }
    }
#pragma unroll
    for (int k = 0; k < Size; ++k) {
      LIMBENCH_ASSERT(alphas[k] < Count);
      exchange().alpha[k] = alphas[k];
    }
  }

  // The sum of each xi times its cofactor, in this thread's channel. The set shares each mu.
  template <int Size>
  LIMBENCH_DEVICE std::array<u32, Size> extend(Direction direction) const {
    constexpr int kUnrolled = kSetting.mu == Mu::recomputed ? 1 : 4;
    std::array<u32, Size> sums{};
    const Channel<Passes> channel = target(direction);
#pragma unroll(kUnrolled)
    for (int j = 0; j < Count; ++j) {
      const u32 factor = mu(direction, j);
#pragma unroll
      for (int k = 0; k < Size; ++k) {
        sums[k] = channel.mul(exchange().xi[direction][k][j], factor, sums[k]);
      }
    }
    return sums;
  }

  LIMBENCH_DEVICE u32 mu(Direction direction, int j) const {
    if constexpr (kSetting.mu == Mu::recomputed) {
      return cofactor(direction, j);
    } else if constexpr (kSetting.mu == Mu::computed) {
      return shared_.mu.entry[direction][j][lane_];
    } else {
      return parameters_.mu.entry[direction][j][lane_];
    }
  }

  LIMBENCH_DEVICE u32 cofactor(Direction direction, int j) const {
    const Channel<Passes> channel = target(direction);
    u32 product = 1;
#pragma unroll 4
    for (int other = 0; other < Count - 1; ++other) {
      const ThreadConstants& source = constants().thread[other + (other >= j)];
      product = channel.mul(product, direction == kToSecond ? source.first : source.second);
    }
    return product;
  }

  LIMBENCH_DEVICE const Constants<Count>& constants() const {
    if constexpr (kSetting.shared_constants) {
      return shared_.constants;
    } else {
      return parameters_.constants;
    }
  }
  LIMBENCH_DEVICE const ThreadConstants& own() const { return constants().thread[lane_]; }
  LIMBENCH_DEVICE Channel<Passes> first() const { return {own().first}; }
  LIMBENCH_DEVICE Channel<Passes> second() const { return {own().second}; }
  LIMBENCH_DEVICE Channel<Passes> target(Direction direction) const {
    return direction == kToSecond ? second() : first();
  }
  LIMBENCH_DEVICE Exchange& exchange() const { return shared_.exchange[slot_]; }

  const Parameters& parameters_;
  Shared& shared_;
  int lane_, slot_;
  bool working_;
};

}  // namespace limbench::ladder
