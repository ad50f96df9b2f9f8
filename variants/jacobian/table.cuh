// The multiples of the generator that spare a fixed-base multiplication all its doublings.
//
// Window i has the odd multiples of 2^(Bits i) G, in affine form. With one bit to a window that is
// the papers' table of doublings. It is built on the device when the first job wants it, and jobs
// that live at the same time share it.
#pragma once

#include <mutex>
#include <vector>

#include "bitwise.cuh"
#include "limbench/curves/engine.cuh"
#include "lookup.cuh"

namespace limbench::jacobian {

// With WideTop the top window may have one bit more, if that saves a window. With Tiled it is to be
// read through Tiles.
template <class Curve, int Bits, bool WideTop = false, bool Tiled = false>
class GeneratorTable {
  using Affine = typename Curve::Point;

 public:
  static constexpr int kWindows = ceil_div(Curve::kScalarBits - WideTop, Bits);
  static constexpr int kTopBit = (kWindows - 1) * Bits;
  static constexpr int kTopBits = WideTop ? Curve::kScalarBits - kTopBit : Bits;
  static constexpr u64 kWindowEntries = u64{1} << (Bits - 1);
  static constexpr u64 kEntries = (kWindows - 1) * kWindowEntries + (u64{1} << (kTopBits - 1));
  static constexpr u64 kBytes = kEntries * Curve::kLanes * sizeof(Affine);

  // Entry j of window i is at row i kWindowEntries + j.
  static std::shared_ptr<void> of(const Curve& curve) {
    struct Known {
      CurveNumbers<Curve::kWords> numbers;
      int device;
      std::weak_ptr<void> memory;
    };
    static std::mutex lock;
    static std::vector<Known> tables;
    const std::scoped_lock guard(lock);
    std::erase_if(tables, [](const Known& known) { return known.memory.expired(); });
    for (const Known& known : tables) {
      const bool same = known.numbers == curve.numbers && known.device == current_device();
      if (auto memory = same ? known.memory.lock() : nullptr) return memory;
    }
    auto memory = build(curve);
    tables.push_back({curve.numbers, current_device(), memory});
    return memory;
  }

  // Without bases, row i becomes 2^(Bits i) G. With them, the rows become the table's.
  struct MultiplesKernel : KernelTraits<Curve::kLanes> {
    Curve curve;
    curves::Points<Curve> bases, results;
    u64 count;

    LIMBENCH_DEVICE void operator()() const {
      using Group = Lanes<Curve::kLanes>;
      const curves::Row row = curves::own_row<Curve::kLanes>(count);
      if (!Group::anyone_needs(!row.is_spare())) return;
      const Formulas<Curve> group(curve);
      const int window = std::min<u64>(row.source / kWindowEntries, kWindows - 1);
      Limbs<Curve::kWords> k{};
      if (bases.data) {
        k[0] = 2 * (row.source - window * kWindowEntries) + 1;
      } else {
        k[row.source * Bits / 32] = 1u << row.source * Bits % 32;
      }
      const Affine base = bases.data ? bases[window] : curve.generator(group.field);
      const auto [x, y, z] =
          double_and_add<false>(group, group, base, bases.data ? Bits + WideTop : kTopBit + 1, k);
      const Affine point = scale<Curve>(group.field, {x, y}, group.field.inverse(z));
      if (row.is_spare()) return;
      if (Tiled && bases.data) {
        Tiles(results.data).set(row.target, point);
      } else {
        results[row.target] = point;
      }
    }
  };

 private:
  static std::shared_ptr<void> build(const Curve& curve) {
    const auto stream = make_stream(), bases = allocate(kWindows * Curve::kLanes * sizeof(Affine));
    const auto table = allocate(kBytes);
    const auto rows = [](const auto& memory) {
      return curves::Points<Curve>{static_cast<Affine*>(memory.get())};
    };
    const curves::Pass pass{0, {stream.get()}, {}};
    pass.run(MultiplesKernel{{}, curve, {}, rows(bases), kWindows}, kWindows);
    pass.run(MultiplesKernel{{}, curve, rows(bases), rows(table), kEntries}, kEntries);
    pass.stream.wait();
    return table;
  }

  static int current_device() {
    int device = 0;
#ifdef __CUDACC__
    check(cudaGetDevice(&device), "opening the GPU");
#endif
    return device;
  }
};

}  // namespace limbench::jacobian
