// How the items of an operation on curves reach an engine, and how its results come back.
//
// An engine is given only finite points of the curve. So the generator stands in for any other, and
// an item's marks remember what it stood for.
#pragma once

#include "limbench/curves/engine.cuh"

namespace limbench::curves {

// An item's marks are as an input status: this bit if it is invalid, and bit i if its i-th point is
// infinite.
inline constexpr u8 kInvalid = LIMBENCH_ITEM_INVALID;

// What all stages of an operation see.
template <class Curve>
struct Items {
  using Field = typename Curve::Coordinates;
  using Plain = typename Curve::Plain;

  Curve curve;
  Batch batch;
  Points<Curve> points[2];
  u8* marks;

  LIMBENCH_DEVICE const u32* input(int column, Row row) const {
    return batch.inputs[column].data + row.source * Curve::kWords;
  }
  LIMBENCH_DEVICE u32* output(int column, Row row) const {
    return batch.outputs[column].data + row.target * Curve::kWords;
  }

  // Whether an input is in [1, n), as a key, a nonce and a signature's parts must be.
  LIMBENCH_DEVICE bool in_range(int column, Row row) const {
    const Plain value = Plain::read(input(column, row));
    return curve.scalars().is_reduced(value) & !Field::all_zero(value);
  }

  // Every lane of a group may write it, since all have the same verdict.
  LIMBENCH_DEVICE void settle(Row row, bool valid, bool infinite = false) const {
    const u32 invalid = !valid | (batch.input_status[row.source] == kInvalid);
    batch.output_status[row.target] = invalid * kInvalid + (infinite & !invalid);
  }

  // A group without an item reads no marks, since the last item's may be changing.
  LIMBENCH_DEVICE u8 marks_of(Row row) const {
    return row.is_spare() ? kInvalid : marks[row.source];
  }
};

// Checks Count points, from input column First on, and brings them into the field's form.
template <class Curve, int First, int Count>
struct AdmitKernel : KernelTraits<Curve::kLanes> {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()() const {
    const Row row = own_row<Curve::kLanes>(items.batch.count);
    if (!Lanes<Curve::kLanes>::anyone_needs(!row.is_spare())) return;
    const Curve& curve = items.curve;
    const auto field = curve.field();
    const auto a = field.load(curve.numbers.a.limb), b = field.load(curve.numbers.b.limb);
    const auto generator = curve.generator(field);
    u32 marks = items.batch.input_status[row.source] & ((1 << Count) - 1);
#pragma unroll 1
    for (int i = 0; i < Count; ++i) {
      const auto plain_x = Curve::Plain::read(items.input(First + 2 * i, row));
      const auto plain_y = Curve::Plain::read(items.input(First + 2 * i + 1, row));
      const auto x = field.load(plain_x.limb), y = field.load(plain_y.limb);
      const auto cubic = field.add(field.mul(field.add(field.sqr(x), a), x), b);
      const bool on_curve = field.is_zero(field.sub(field.sqr(y), cubic)) &
                            field.is_reduced(plain_x) & field.is_reduced(plain_y);
      const bool infinite = marks >> i & 1, usable = on_curve & !infinite;
      marks |= (!on_curve & !infinite) * kInvalid;
      items.points[i][row.target] = {field.select(usable, x, generator.x),
                                     field.select(usable, y, generator.y)};
    }
    items.marks[row.target] = marks;
  }
};

// The finishes, which engine.cuh describes.

// The result is the item's.
template <class Curve>
struct WritePoint {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    field.store(items.output(0, row), point.x);
    field.store(items.output(1, row), point.y);
    items.settle(row, !items.marks || !(items.marks_of(row) & kInvalid), infinite);
  }
};

// The result is a multiple of a point that may have been infinite.
template <class Curve>
struct WriteMultiple : WritePoint<Curve> {
  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    WritePoint<Curve>::operator()(field, row, point, infinite | (this->items.marks_of(row) & 1));
  }
};

// The result's abscissa is the secret that the key in column 0 shares with a finite point.
template <class Curve>
struct WriteSecret {
  Items<Curve> items;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool) const {
    field.store(items.output(0, row), point.x);
    items.settle(row, items.in_range(0, row) & (items.marks_of(row) == 0));
  }
};

// The result becomes the item's point of that index, for a later stage.
template <class Curve>
struct KeepPoint {
  Items<Curve> items;
  int index;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& point, bool infinite) const {
    const auto generator = items.curve.generator(field);
    items.points[index][row.target] = {field.select(infinite, generator.x, point.x),
                                       field.select(infinite, generator.y, point.y)};
    if (Lanes<Curve::kLanes>::index() == 0) {
      items.marks[row.target] = items.marks_of(row) | infinite << index;
    }
  }
};

// The result is the sum of the item's two points, either of which may have been infinite.
template <class Curve, class Next>
struct MendSum {
  Next next;

  LIMBENCH_DEVICE void operator()(const typename Curve::Coordinates& field, Row row,
                                  const typename Curve::Point& sum, bool infinite) const {
    const u32 absent = next.items.marks_of(row) & 3;
    const auto first = next.items.points[0][row.source], second = next.items.points[1][row.source];
    const auto choose = [&](const auto& of_sum, const auto& of_first, const auto& of_second) {
      return field.select(absent == 0, of_sum, field.select(absent == 1, of_second, of_first));
    };
    next(field, row, {choose(sum.x, first.x, second.x), choose(sum.y, first.y, second.y)},
         (absent == 3) | ((absent == 0) & infinite));
  }
};

}  // namespace limbench::curves
