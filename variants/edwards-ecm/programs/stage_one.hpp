// Stage 1 as a plan, for moduli so wide that extended.cuh's points outgrow the registers, and its
// steps the instruction cache. The scalar, the formulas and their cost are that schedule's.
#pragma once

#include "../scalar.hpp"
#include "writer.hpp"

namespace limbench::edwards_ecm::programs {

class StageOne {
  static constexpr int kWidestWindow = 9, kEntries = 1 << (kWidestWindow - 2);

 public:
  static constexpr const char* kName = "ecm";
  static constexpr int kMostSlots = Writer::kTemporaries + 11 + 4 * (kEntries + 1);

  static void write(Writer& w, const limbench_request& request) {
    StageOne(w).multiply(Scalar(Bounds::of(request), 2, kWidestWindow));
  }

 private:
  struct Addend {
    Variable y_plus_x, y_minus_x, twice_z, twice_dt;
  };

  explicit StageOne(Writer& w)
      : w_(w),
        curve_(w),
        e_(w.variable()),
        f_(w.variable()),
        g_(w.variable()),
        h_(w.variable()),
        a_plus_1_(w.variable()) {}

  void multiply(const Scalar& scalar) {
    w_.run([&] {
      a_plus_1_ = curve_.a + w_.one();
      set_point(curve_.x, curve_.y);
    });
    w_.note_twist(a_plus_1_);

    u32 entries = 0;
    for (const Scalar::Block& block : scalar.blocks()) entries = std::max(entries, block.entries);
    const int doubling = w_.routine([&] { double_point(); });
    const int clear = w_.routine([&] { set_point(w_.one() - w_.one(), w_.one()); });
    // The last entry is twice the block's point, and serves only to make the others.
    std::vector<int> keep, plus, minus;
    for (u32 i = 0; i <= entries; ++i) {
      const Addend entry{w_.variable(), w_.variable(), w_.variable(), w_.variable()};
      keep.push_back(w_.routine([&] { keep_point(entry); }));
      plus.push_back(w_.routine([&] { add(entry, false); }));
      minus.push_back(w_.routine([&] { add(entry, true); }));
    }

    for (const Scalar::Block& block : scalar.blocks()) {
      if (block.entries > 0) {
        for (const int routine : {keep[0], doubling, keep[entries], clear, plus[0]}) {
          w_.call(routine);
        }
        for (u32 i = 1; i < block.entries; ++i) {
          w_.call(plus[entries]);
          w_.call(keep[i]);
        }
        w_.call(clear);
      }
      for (u64 i = block.begin; i < block.end; ++i) {
        const Step step = scalar.steps()[i];
        w_.call(step == 0 ? doubling : step > 0 ? plus[step / 2] : minus[-step / 2]);
      }
    }
    finish();
  }

  void set_point(Value x, Value y) {
    e_ = x;
    h_ = y;
    f_ = w_.one();
    g_ = w_.one();
  }

  // Both formulas reuse the point's own slots, so that what a curve touches stays in the cache.
  void double_point() {
    const Variable &x = e_, &y = g_, &yy = h_;
    x = e_ * f_;
    const Value xx = sqr(x);
    f_ = twice(sqr(f_ * g_));
    y = g_ * h_;
    yy = sqr(y);
    e_ = sqr(x + y);
    g_ = yy - xx;
    f_ = f_ - g_;
    h_ = yy + xx;
    e_ = e_ - h_;

    w_.where_twisted();
    const Value lacking = a_plus_1_ * xx;
    f_ = f_ - lacking;
    g_ = g_ + lacking;
    h_ = h_ - lacking;
  }

  void add(const Addend& q, bool negative) {
    const Value y_plus_x = negative ? q.y_minus_x : q.y_plus_x;
    const Value y_minus_x = negative ? q.y_plus_x : q.y_minus_x;
    const Variable &zz = f_, &tt = e_, &y = g_, &plus = h_;
    const Value x = e_ * f_;
    zz = f_ * g_ * q.twice_z;
    tt = e_ * h_ * q.twice_dt;
    y = g_ * h_;
    plus = (y + x) * y_plus_x;
    const Value minus = (y - x) * y_minus_x;
    g_ = negative ? zz - tt : zz + tt;
    f_ = negative ? zz + tt : zz - tt;
    e_ = plus - minus;
    h_ = plus + minus;

    w_.where_twisted();
    h_ = h_ - (y_plus_x - y_minus_x) * x * a_plus_1_;
  }

  void keep_point(const Addend& entry) {
    const Value x = e_ * f_, y = g_ * h_;
    entry.y_plus_x = y + x;
    entry.y_minus_x = y - x;
    entry.twice_z = twice(f_ * g_);
    entry.twice_dt = twice(e_ * h_ * curve_.d);
  }

  void finish() {
    const Variable &x = e_, &y = h_, &z = f_;
    w_.run([&] {
      x = e_ * f_;
      y = g_ * h_;
      z = f_ * g_;
    });
    w_.invert(z, x);
    w_.run([&] {
      x = x * z;
      y = y * z;
    });
    w_.output(x);
    w_.output(y);
  }

  Writer& w_;
  InputCurve curve_;
  Variable e_, f_, g_, h_;  // the point is (e / g, h / f)
  Variable a_plus_1_;
};

}  // namespace limbench::edwards_ecm::programs
