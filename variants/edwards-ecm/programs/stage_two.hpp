// Stage 2 as a plan: baby steps j P and giant steps k D P, and a product for each pair of primes.
//
// Source:          Montgomery 1987, "Speeding the Pollard and elliptic curve methods of
//                  factorization", for the pairs and the differential addition.
// Representation:  a point is its y alone, as a fraction. y(k D P) = y(j P) modulo a prime where
//                  (k D + j) P or (k D - j) P is the identity.
// Cost:            a product for each pair; 10 for each giant step, and 3 for each odd number up to
//                  D; and for each block of giant steps, one for each baby step.
// Deviations:      the steps are brought to a common denominator, and not made affine. That costs
//                  about as much, and needs no inversion, which modulo one prime could fail and
//                  spoil the others. One inversion at the end takes the denominators out again.
#pragma once

#include <numeric>

#include "primes.hpp"
#include "writer.hpp"

namespace limbench::edwards_ecm::programs {

class StageTwo {
  // 240 numbers below 2310 / 2 are prime to 2310, and five primes divide it.
  static constexpr int kMostBabies = 245, kBlock = 128;
  // So many giant steps meet each baby step in turn. They stay in the cache, and the table of baby
  // steps, which does not, is read once for all of them.
  static constexpr u64 kTile = 4;

 public:
  static constexpr const char* kName = "ecm-stage2";
  static constexpr int kMostSlots = Writer::kTemporaries + 15 + kMostBabies + 2 * kBlock;

  static void write(Writer& w, const limbench_request& request) {
    StageTwo(w, Range::of(request)).cover();
  }

 private:
  struct Point {
    Value y, z;
  };

  struct KeptPoint {
    Variable y, z;

    operator Point() const { return {y, z}; }
    void operator=(const Point& p) const {
      y = p.y;
      z = p.z;
    }
  };

  StageTwo(Writer& w, const Range& range)
      : w_(w),
        range_(range),
        sieve_(range),
        curve_(w),
        common_(w.variable()),
        product_(w.variable()),
        scale_(w.variable()) {
    for (u32 j = 1; j <= range.giant / 2; ++j) {
      const bool small_prime = j == 2 || j == 3 || j == 5 || j == 7 || j == 11;
      if (std::gcd(j, range.giant) == 1 || (small_prime && j > range.done)) multiples_.push_back(j);
    }
    babies_ = w.variables(multiples_.size());
    const u64 giants = range.nearest(range.b2) - range.nearest(range.done + 1) + 1;
    spare_ = w.variables(std::max<u64>(babies_.size(), 2 * std::min<u64>(giants, kBlock)));
  }

  void cover() {
    u64 first = range_.nearest(range_.done + 1);
    const u64 last = range_.nearest(range_.b2);
    w_.run([&] {
      for (const Variable& each : {common_, product_, scale_}) each = w_.one();
      take_baby_steps();
    });
    // The giant step 0 is the identity. Its y is 1, and no chain can pass through it.
    if (first == 0) meet(first++, {&common_, 1});
    if (first <= last) take_giant_steps(first, last);

    w_.invert(scale_, product_);
    w_.run([&] { product_ = product_ * scale_; });
    w_.output(product_);
  }

  void take_baby_steps() {
    const Point base{curve_.y, w_.one()}, two = doubled(base);
    Point before = base, odd = base;
    u32 reached = 1;
    share_denominator(babies_, spare_, [&](u64 i) {
      if (multiples_[i] == 2) return two;
      for (; reached < multiples_[i]; reached += 2)
        before = std::exchange(odd, sum(odd, two, before));
      return odd;
    });
  }

  void take_giant_steps(u64 first, u64 last) {
    const auto kept = [&] { return KeptPoint{w_.variable(), w_.variable()}; };
    const KeptPoint stride = kept(), current = kept(), following = kept();
    w_.run([&] {
      stride = ladder({curve_.y, w_.one()}, range_.giant).first;
      const auto [low, high] = ladder(stride, first);
      current = low;
      following = high;
    });

    const auto block_of = [&](u64 count) {
      return w_.routine([&] {
        const std::span<const Variable> spare = spare_;
        Point now = current, next = following;
        const Value grown = share_denominator(spare.first(count), spare.subspan(count), [&](u64) {
          return std::exchange(now, std::exchange(next, sum(next, stride, now)));
        });
        current = now;
        following = next;
        for (const Variable& baby : babies_) baby = baby * grown;
      });
    };
    const int whole = last - first + 1 >= kBlock ? block_of(kBlock) : -1;
    for (; first <= last; first += kBlock) {
      const u64 count = std::min<u64>(kBlock, last - first + 1);
      w_.call(count == kBlock ? whole : block_of(count));
      meet(first, {spare_.data(), count});
    }
  }

  // Multiplies `common_` by the z of each point(i), and sets ys[i] to its y over that denominator.
  // Returns the product of the z.
  template <class Points>
  Value share_denominator(std::span<const Variable> ys, std::span<const Variable> zs,
                          const Points& point) {
    for (u64 i = 0; i < ys.size(); ++i) {
      const Point p = point(i);
      zs[i] = p.z;
      ys[i] = p.y * common_;
      common_ = p.z * common_;
    }
    Value later = w_.one();
    for (u64 i = ys.size(); i-- > 0;) {
      ys[i] = ys[i] * later;
      later = later * zs[i];
    }
    return later;
  }

  // Multiplies the product by the differences that stand for a prime, for giant steps from `first`.
  void meet(u64 first, std::span<const Variable> giants) {
    const u64 count = giants.size();
    sieve_.visit(first, first + count - 1);
    std::vector<Pair> pairs(count * babies_.size());
    Pair* end = pairs.data();
    for (u64 tile = 0; tile < count; tile += kTile) {
      const u64 stop = std::min(tile + kTile, count), step = range_.giant;
      for (u64 baby = 0; baby < babies_.size(); ++baby) {
        const u64 j = multiples_[baby];
        const Slot slot = babies_[baby].slot();
        for (u64 i = tile, centre = (first + tile) * step; i < stop; ++i, centre += step) {
          if (sieve_.holds(centre + j) || (centre > 0 && sieve_.holds(centre - j))) {
            *end++ = {giants[i].slot(), slot};
          }
        }
      }
    }
    const u64 made = end - pairs.data();
    if (made == 0) return;
    w_.accumulate(product_, {pairs.data(), made});
    w_.run([&] {
      Value power = common_;
      for (int bit = std::bit_width(made) - 2; bit >= 0; --bit) {
        power = made >> bit & 1 ? sqr(power) * common_ : sqr(power);
      }
      scale_ = scale_ * power;
    });
  }

  // k P and (k + 1) P.
  std::pair<Point, Point> ladder(const Point& p, u64 k) const {
    Point low = p, high = doubled(p);
    for (int bit = std::bit_width(k) - 2; bit >= 0; --bit) {
      const Point middle = sum(low, high, p);
      const Point outer = doubled(k >> bit & 1 ? high : low);
      low = k >> bit & 1 ? middle : outer;
      high = k >> bit & 1 ? outer : middle;
    }
    return {low, high};
  }

  // Both formulas are Montgomery's for u / w = (z + y) / (z - y). Neither cares what a is.
  Point doubled(const Point& p) const {
    const Value yy = sqr(p.y), zz = sqr(p.z);
    const Value u = (curve_.a - curve_.d) * yy * zz;
    const Value w = (curve_.a * zz - curve_.d * yy) * (zz - yy);
    return {u - w, u + w};
  }

  static Point sum(const Point& p, const Point& q, const Point& difference) {
    const Value s = p.y * q.z, t = p.z * q.y;
    const Value u = sqr(s + t) * (difference.z - difference.y);
    const Value w = sqr(s - t) * (difference.z + difference.y);
    return {u - w, u + w};
  }

  Writer& w_;
  Range range_;
  Sieve sieve_;
  InputCurve curve_;
  Variable common_;             // the denominator of the baby steps, and of a block's giant steps
  Variable product_, scale_;    // the product of the differences is product_ / scale_
  std::vector<u32> multiples_;  // the j of each baby step
  std::vector<Variable> babies_;
  std::vector<Variable> spare_;  // the z of the baby steps; later the y and the z of a block
};

}  // namespace limbench::edwards_ecm::programs
