// A warp's running sum of points, by the complete addition of Renes, Costello and Batina (2016).
//
// It is right for equal points, opposite points and infinity, so nothing here has a special case.
// Its twelve products are two steps, and a step between them multiplies by the curve's constants.
#pragma once

#include "layout.cuh"

namespace limbench::right_to_left {

// The slots of 3g and 3gb, where points are (X / y : Y : Z / y) and g = y^2. With g = 1 they are
// plain.
struct Twist {
  Slot three_g, three_g_b;
};

class RunningSum {
  // Each coordinate is the sum of two parts, as the last step leaves it; but X is a difference.
  enum : Slot { kX0, kX1, kY0, kY1, kZ0, kZ1 };
  // The sum's coordinates and their sums in pairs, and those of the point that is added.
  enum : Slot { kOwnX = kZ1 + 1, kOwnY, kOwnZ, kOwnXY, kOwnYZ, kOwnXZ };
  enum : Slot { kNewX = kOwnXZ + 1, kNewY, kNewZ, kNewXY, kNewYZ, kNewXZ };
  // Their products.
  enum : Slot { kXX = kNewXZ + 1, kYY, kZZ, kXY, kYZ, kXZ };
  // The later steps use the operands' slots again. kCrossXY is X1 Y2 + X2 Y1. With a factor y^2
  // each, kA is 3 X1 X2, kD is 3b Z1 Z2, and kC is 3b times kCrossXZ. kMinus is Y1 Y2 - kD.
  enum : Slot { kCrossXY = kOwnX, kCrossYZ, kCrossXZ, kA, kD, kC, kMinus, kPlus };

 public:
  // The sum that lies in kSumSlots from w on.
  LIMBENCH_DEVICE RunningSum(Slot w, Twist twist) : first_(w) {
    const Term x0{1, w + kX0}, x1{-1, w + kX1}, y0{1, w + kY0}, y1{1, w + kY1}, z0{1, w + kZ0},
        z1{1, w + kZ1}, x{1, kX}, y{1, kY}, z{1, kZ};
    own_ = lanes_.own<4>({{w + kOwnX, {x0, x1}},
                          {w + kOwnY, {y0, y1}},
                          {w + kOwnZ, {z0, z1}},
                          {w + kOwnXY, {x0, x1, y0, y1}},
                          {w + kOwnYZ, {y0, y1, z0, z1}},
                          {w + kOwnXZ, {x0, x1, z0, z1}}});
    new_ = lanes_.own<2>({{w + kNewX, {x}},
                          {w + kNewY, {y}},
                          {w + kNewZ, {z}},
                          {w + kNewXY, {x, y}},
                          {w + kNewYZ, {y, z}},
                          {w + kNewXZ, {x, z}}});
    pairs_ = {w + kXX + lanes_.group(), own_.target, new_.target};
    crosses_ = lanes_.own<3>({{w + kCrossXY, {{1, w + kXY}, {-1, w + kXX}, {-1, w + kYY}}},
                              {w + kCrossYZ, {{1, w + kYZ}, {-1, w + kYY}, {-1, w + kZZ}}},
                              {w + kCrossXZ, {{1, w + kXZ}, {-1, w + kXX}, {-1, w + kZZ}}}});
    constants_ = lanes_.own({{w + kA, w + kXX, twist.three_g},
                             {w + kD, w + kZZ, twist.three_g_b},
                             {w + kC, w + kCrossXZ, twist.three_g_b}});
    around_yy_ = lanes_.own<2>(
        {{w + kMinus, {{1, w + kYY}, {-1, w + kD}}}, {w + kPlus, {{1, w + kYY}, {1, w + kD}}}});
    parts_ = lanes_.own({{w + kX0, w + kCrossXY, w + kMinus},
                         {w + kX1, w + kCrossYZ, w + kC},
                         {w + kY0, w + kPlus, w + kMinus},
                         {w + kY1, w + kA, w + kC},
                         {w + kZ0, w + kCrossYZ, w + kPlus},
                         {w + kZ1, w + kCrossXY, w + kA}});
  }

  // To infinity, which is (0 : 1 : 0).
  LIMBENCH_DEVICE void reset() const {
    lanes_.add(Sum<1>{parts_.target, {{parts_.target == first_ + kY0, kOne}}});
  }

  LIMBENCH_DEVICE void add(Slot point, bool negative) const {
    Sum<2> operand = new_;
#pragma unroll
    for (Term& term : operand.terms) {
      term = {negative && term.slot == kY ? -term.times : term.times, point + term.slot};
    }
    lanes_.add(own_, operand);
    lanes_.multiply(pairs_);
    lanes_.add(crosses_);
    lanes_.multiply(constants_);
    lanes_.add(around_yy_);
    lanes_.multiply(parts_);
  }

  // Writes the sum as a point, with X and Z multiplied by these.
  LIMBENCH_DEVICE void write(Slot point, Slot x_factor, Slot z_factor) const {
    lanes_.add(own_);
    lanes_.multiply(lanes_.own({{point + kX, first_ + kOwnX, x_factor},
                                {point + kY, first_ + kOwnY, kOne},
                                {point + kZ, first_ + kOwnZ, z_factor}}));
  }

 private:
  Multiplier lanes_;
  Slot first_;
  Sum<4> own_;
  Sum<2> new_, around_yy_;
  Sum<3> crosses_;
  Product pairs_, constants_, parts_;
};

}  // namespace limbench::right_to_left
