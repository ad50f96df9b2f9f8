// One level of Karatsuba, in 48 wide multiplications for 64.
//
// With X = 2^128, a = a_0 + a_1 X and likewise b,
//
//   a b = (1 + X) W + X (a_0 - a_1)(b_1 - b_0),  for W = a_0 b_0 + a_1 b_1 X.
//
// The two products of W share one pair of accumulators, so their sum is free. The differences are
// multiplied modulo X and their signs put right afterwards, which is cheaper than absolute values.
//
// The square stays that of `sos`: a level would spare it only six multiplications, and still need
// most of these additions.
#pragma once

#include "limbench/ptx/predicated.cuh"
#include "sos/product.cuh"

namespace limbench::designs {

struct Karatsuba : sos::Product {
  LIMBENCH_DEVICE static Limbs<16> wide_mul(const Limbs<8>& a, const Limbs<8>& b) {
    // a_0 - a_1 = u - alpha X and b_1 - b_0 = v - beta X, for the borrows alpha and beta.
    const Limbs<5> u = difference(a.slice<4>(), a.slice<4>(4));
    const Limbs<5> v = difference(b.slice<4>(4), b.slice<4>());

    // W = w_0 + w_1 X + w_2 X^2. Row i leaves less than X 2^(32(i + 1)), as in any product.
    sos::Accumulators<12> outer;
#pragma unroll
    for (int i = 0; i < 8; ++i) outer.add_row(a.slice<4>(i / 4 * 4), 0, b[i], i);
    const Limbs<12> w = merged(outer);

    // u v + w_0, which is below X^2.
    sos::Accumulators<8> inner;
    w.slice<4>().write(inner.by_parity[0].limb);
    inner.used[0] = 4;
#pragma unroll
    for (int i = 0; i < 4; ++i) inner.add_row(u.slice<4>(), 0, v[i], i);
    const Limbs<8> middle = merged(inner);

    // C = w_1 + w_2 - alpha (v - beta X) - beta u lies in (-X, 2X). It is held as -1 - C, since
    // only additions come predicated.
    Limbs<5> not_c = sub_cc(complement(w.slice<4>(4).slice<5>()), w.slice<5>(8));
    add_if(u[4] != 0, not_c, v);
    add_if(v[4] != 0, not_c, u.slice<4>().slice<5>());
    const Limbs<5> c = complement(not_c);
    LIMBENCH_ASSERT(c[4] + 1 <= 2);

    // a b = w_0 + X (u v + w_0 + w_2 X^2) + X (w_1 + C X), where C is extended by its sign.
    Limbs<16> product = w.slice<16>();
    Limbs<12> left = middle.slice<12>(), right = w.slice<12>(4);
    w.slice<4>(8).write(left.limb + 8);
    c.write(right.limb + 4);
#pragma unroll
    for (int i = 9; i < 12; ++i) right[i] = static_cast<i32>(c[4]) >> 31;
    add_cc(left, right).write(product.limb + 4);
    // The product is in [0, X^4), so the carry only cancels that sign.
    LIMBENCH_ASSERT(ptx::addc(right[11], 0) == 0);
    return product;
  }

 private:
  // In two's complement: the top limb is zero or all ones.
  LIMBENCH_DEVICE static Limbs<5> difference(const Limbs<4>& x, const Limbs<4>& y) {
    return sub_cc(x.slice<5>(), y.slice<5>());
  }

  LIMBENCH_DEVICE static Limbs<5> complement(Limbs<5> x) {
#pragma unroll
    for (int i = 0; i < 5; ++i) x[i] = ~x[i];
    return x;
  }

  LIMBENCH_DEVICE static void add_if(bool condition, Limbs<5>& sum, const Limbs<5>& addend) {
#pragma unroll
    for (int i = 0; i < 5; ++i) ptx::add_link_if(condition, i == 0, sum[i], addend[i]);
  }

  // The odd accumulator starts at limb 1.
  template <int Size>
  LIMBENCH_DEVICE static Limbs<Size> merged(const sos::Accumulators<Size>& sum) {
    Limbs<Size> total{sum.by_parity[0][0]};
    sum.template merge_cc<Size - 1>(1).write(total.limb + 1);
    ptx::assert_no_carry();
    return total;
  }
};

}  // namespace limbench::designs
