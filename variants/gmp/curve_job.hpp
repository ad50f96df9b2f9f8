// What the operations on curves share: reading an item's points and scalars, and writing results.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "multiples.hpp"
#include "threads.hpp"

namespace limbench::gmp {

// One item of an operation on a curve.
template <int Words>
struct CurveItem {
  using Affine = typename Curve<Words>::Affine;
  using Element = typename Curve<Words>::Element;

  const Curve<Words>& curve;
  const Row& row;
  u8& infinite;

  // The item's point of that index, in two columns. Nothing, unless the generator gives it.
  std::optional<Affine> point(int column, int index = 0) const {
    if (row.batch.input_status[row.index] >> index & 1) return Affine{.infinite = true};
    const auto& field = curve.field;
    const u32 *x = row.input(column), *y = row.input(column + 1);
    const Affine point{field.load(x), field.load(y)};
    const bool on_curve = field.is_reduced(x) && field.is_reduced(y) && curve.contains(point);
    if (on_curve && is_member(curve, point)) return point;
    return std::nullopt;
  }

  // Modulo n, in the form of curve.order.
  Element residue(int column) const { return curve.order.load(row.input(column)); }
  typename Curve<Words>::Scalar scalar(int column) const {
    return curve.order.plain(residue(column));
  }

  // Whether it is in [1, n), as a key, a nonce and a signature's parts must be.
  bool in_range(int column) const {
    const u32* words = row.input(column);
    return curve.order.is_reduced(words) && Element::read(words, Words).length() > 0;
  }

  u32* output(int column) const { return row.batch.outputs[column].data + row.index * Words; }

  void write(const Affine& point) const {
    curve.field.store(output(0), point.x);
    curve.field.store(output(1), point.y);
    infinite = point.infinite;
  }
};

// An Operation is constructed from the curve, and called with each item to say whether it is valid.
// It declares kName, kInputs, kOutputs and kTableBytes.
template <class Config, class Operation>
class CurveJob : public Job {
 public:
  static constexpr const char* kName = Operation::kName;
  static constexpr std::array kKernels = {[] {
    limbench_kernel kernel = cpu_kernel(0);
    kernel.table_bytes = Operation::kTableBytes;
    return kernel;
  }()};

  explicit CurveJob(const limbench_request& request)
      : Job(request), curve_(curve_of<Config>(request), WithCofactor<Config>), operation_(curve_) {
    require_columns(request, std::vector<u32>(Operation::kInputs, kWords),
                    std::vector<u32>(Operation::kOutputs, kWords));
  }

 private:
  static constexpr int kWords = Config::kWords;

  void run(const Batch& batch, Stream, const limbench_launch& launch) override {
    require(launch.chain == 1, "an operation on a curve has no chain, so its length must be 1");
    std::vector<u8> infinite(batch.count);
    for_each_item<Config::threads>(batch, [&](const Row& row) {
      return operation_(CurveItem<kWords>{curve_, row, infinite[row.index]});
    });
    for (u64 i = 0; i < batch.count; ++i) {
      if (infinite[i]) batch.output_status[i] = LIMBENCH_ITEM_INFINITY;
    }
  }

  const Curve<kWords> curve_;
  const Operation operation_;
};

}  // namespace limbench::gmp
