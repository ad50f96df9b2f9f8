// Arithmetic modulo 2^32 - c, and how the channels of a base lie in a group of lanes.
#pragma once

#include <algorithm>

#include "limbench/lanes.cuh"
#include "limbench/limbs.cuh"
#include "limbench/ptx/multiply.cuh"
#include "limbench/ptx/posted.cuh"

namespace limbench::rns {

// A sum of word products, in 96 bits.
struct Sum {
  u32 low, high, top;

  LIMBENCH_DEVICE static Sum of(u32 a, u32 b) {
    Sum product{};
    ptx::mul_wide(product.low, product.high, a, b);
    return product;
  }

  LIMBENCH_DEVICE void add(u32 a, u32 b) {
    ptx::mad_wide_link(true, low, high, a, b);
    top = ptx::addc(top, 0);
  }
};

// Results are canonical. With c = 0 this is arithmetic modulo 2^32, which is Shenoy's channel.
struct Channel {
  u32 c;

  // Two folds of 2^32 into c. They leave less than twice the modulus if the sum has no more terms
  // than the base was chosen for. Adding one more c makes the carry say whether to subtract.
  LIMBENCH_DEVICE u32 reduce(const Sum& sum) const {
    const u64 folded = u64{sum.high} * c + (u64{sum.top * c + 1} << 32 | sum.low);
    const u32 low = static_cast<u32>(folded), high = static_cast<u32>(folded >> 32);
    LIMBENCH_ASSERT(u64{high} * c + c < u64{1} << 32);
    const u32 less_modulus = low + high * c;
    return less_modulus < low ? less_modulus : less_modulus - c;
  }

  // Takes any words.
  LIMBENCH_DEVICE u32 mul(u32 a, u32 b) const { return reduce(Sum::of(a, b)); }

  LIMBENCH_DEVICE u32 sub(u32 a, u32 b) const { return a < b ? a - b - c : a - b; }
  LIMBENCH_DEVICE u32 add(u32 a, u32 b) const { return sub(a, 0 - c - b); }
};

// A constant for each of Count channels, and one for the channel modulo 2^32 that follows them.
template <int Count>
using Row = Limbs<Count + 1>;

// This lane's channels of one base. Channel i is in slot i / LaneCount of lane i % LaneCount.
// Slots past the last channel compute modulo 2^32, so the first of them can be Shenoy's.
template <int Count, int LaneCount, int Slots>
class Channels {
 public:
  static constexpr int kCount = Count, kLanes = LaneCount, kSlots = Slots;
  using Group = Lanes<LaneCount>;
  using Residues = Limbs<Slots>;
  struct Sums {
    Sum slot[Slots];
  };

  LIMBENCH_DEVICE explicit Channels(const Row<Count>& moduli) : moduli_(own(moduli)) {}

  LIMBENCH_DEVICE Channel operator[](int slot) const { return Channel{0 - moduli_[slot]}; }

  LIMBENCH_DEVICE static int channel_in(int slot) { return slot * LaneCount + Group::index(); }

  template <class Function>
  LIMBENCH_DEVICE static Residues each(const Function& of_slot) {
    Residues results;
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) results[slot] = of_slot(slot);
    return results;
  }

  LIMBENCH_DEVICE static Residues own(const Row<Count>& row) {
    return each([&](int slot) { return row[channel_in(slot) < Count ? channel_in(slot) : Count]; });
  }

  LIMBENCH_DEVICE static Residues all(u32 word) {
    return each([&](int) { return word; });
  }

  // Calls visit(i, slot, lane) for every channel in order. The slot is always a constant, and
  // with Unroll = LaneCount so is i.
  template <int Unroll, class Visit>
  LIMBENCH_DEVICE static void in_order(const Visit& visit) {
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
#pragma unroll Unroll
      for (int lane = 0; lane < filled(slot); ++lane) visit(slot * LaneCount + lane, slot, lane);
    }
  }

  // Calls visit(i, residue i) for every channel in order, in every lane.
  template <int Unroll, class Visit>
  LIMBENCH_DEVICE static void broadcast(const Residues& x, const Visit& visit) {
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
      const ptx::Posted<LaneCount> posted(x[slot]);
#pragma unroll Unroll
      for (int lane = 0; lane < filled(slot); ++lane)
        visit(slot * LaneCount + lane, posted.by(lane));
    }
  }

  LIMBENCH_DEVICE Residues add(const Residues& a, const Residues& b) const {
    return each([&](int slot) { return (*this)[slot].add(a[slot], b[slot]); });
  }
  LIMBENCH_DEVICE Residues sub(const Residues& a, const Residues& b) const {
    return each([&](int slot) { return (*this)[slot].sub(a[slot], b[slot]); });
  }
  LIMBENCH_DEVICE Residues mul(const Residues& a, const Residues& b) const {
    return reduce(products(a, b));
  }
  LIMBENCH_DEVICE Residues reduce(const Sums& sums) const {
    return each([&](int slot) { return (*this)[slot].reduce(sums.slot[slot]); });
  }

  LIMBENCH_DEVICE static Sums products(const Residues& a, const Residues& b) {
    Sums sums;
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) sums.slot[slot] = Sum::of(a[slot], b[slot]);
    return sums;
  }

  // Adds factor * weights, from slot `first` on.
  LIMBENCH_DEVICE static void accumulate(Sums& sums, u32 factor, const Residues& weights,
                                         int first = 0) {
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
      if (slot >= first) sums.slot[slot].add(factor, weights[slot]);
    }
  }

 private:
  // The lanes that have a channel in this slot.
  LIMBENCH_DEVICE static int filled(int slot) {
    return std::min(LaneCount, Count - slot * LaneCount);
  }

  Residues moduli_;
};

}  // namespace limbench::rns
