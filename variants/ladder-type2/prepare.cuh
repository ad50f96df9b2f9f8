// The kernel before the ladder: it judges an item's inputs, and brings them into range.
//
// An item that is invalid or at infinity goes on like any other, and only its status differs.
#pragma once

#include "limbench/curves/request.hpp"
#include "limbench/inverse.cuh"
#include "limbench/runtime/job.cuh"
#include "plain_field.cuh"
#include "work.cuh"

namespace limbench::ladder {

enum class Operation { point_mul, base_mul, ecdh };

// A curve with a = -3.
template <int N>
struct Curve {
  MontgomeryConstants<N> field;
  Limbs<N> three, b;  // in the field's form

  static Curve of(const CurveNumbers<N>& numbers) {
    const Limbs<N>& p = numbers.p;
    const Limbs<N> three = rns::times_mod(Limbs<N>{1}, 3, p);
    require(numbers.a == negated_mod(three, p), "the ladder's schedule needs a curve with a = -3");
    return {MontgomeryConstants<N>::of(p), shifted_mod(three, N, p), shifted_mod(numbers.b, N, p)};
  }
};

template <int N, bool TakesZeroX>
struct PrepareKernel : KernelTraits<1> {
  using Element = Limbs<N>;
  enum Input { kScalar, kX, kY };

  Operation operation;
  Curve<N> curve;
  MontgomeryConstants<N> order;
  Limbs<N> gx, gy;
  Limbs<N> one;  // in the ladder's form
  Start<N>* starts;
  Batch batch;

  LIMBENCH_DEVICE void operator()() const {
    const Item<1> item(batch);
    if (item.absent()) return;
    const PlainField<N> field(curve.field), scalars(order);
    const bool given = operation != Operation::base_mul;
    const Limbs<N> k = Limbs<N>::read(item.input(kScalar));
    const Limbs<N> plain_x = given ? Limbs<N>::read(item.input(kX)) : gx;
    const Limbs<N> plain_y = given ? Limbs<N>::read(item.input(kY)) : gy;
    Element x = field.load(plain_x.limb), y = field.load(plain_y.limb);

    const Element cubic = field.add(field.mul(field.sub(field.sqr(x), curve.three), x), curve.b);
    const bool on_curve = is_below(plain_x, curve.field.p) & is_below(plain_y, curve.field.p) &
                          is_zero(field.sub(field.sqr(y), cubic));
    const bool infinite = given && (item.input_status() & LIMBENCH_ITEM_INFINITY);
    const bool is_key = !is_zero(k) & is_below(k, order.p);
    const bool valid =
        operation == Operation::ecdh ? on_curve & !infinite & is_key : on_curve | infinite;
    const u32 status = !valid     ? LIMBENCH_ITEM_INVALID
                       : infinite ? LIMBENCH_ITEM_INFINITY
                                  : LIMBENCH_ITEM_OK;

    // A product by a plain number takes a value out of the field's form.
    Limbs<N> factor{1};
    if constexpr (!TakesZeroX) {
      const bool zero_x = is_zero(x);
      double_if(zero_x, field, x, y);
      factor = select(zero_x, half(), factor);
    }
    starts[ptx::thread_in_grid()] =
        Start<N>{scalars.mul(scalars.load(k.limb), factor), field.mul(x, one), x, y, status};
  }

 private:
  // The paper's addition multiplies Z by x_G. So for G = (0, y) the ladder takes k / 2 times 2G,
  // whose x is the square of the tangent's slope, -3 / 2y, and is never zero.
  LIMBENCH_DEVICE void double_if(bool condition, const PlainField<N>& field, Element& x,
                                 Element& y) const {
    Element inverse = field.add(y, y);
    invert(field, inverse, curve.field.p);
    const Element fall = field.mul(curve.three, inverse), doubled_x = field.sqr(fall);
    x = select(condition, doubled_x, x);
    y = select(condition, field.sub(field.mul(fall, doubled_x), y), y);
  }

  // 1 / 2 modulo n, which is (n + 1) / 2.
  LIMBENCH_DEVICE Limbs<N> half() const {
    const Limbs<N + 1> n = order.p.template slice<N + 1>();
    Limbs<N> shifted;
#pragma unroll
    for (int i = 0; i < N; ++i) shifted[i] = n[i] >> 1 | n[i + 1] << 31;
    return add_cc(shifted, Limbs<N>{1});
  }
};

}  // namespace limbench::ladder
