// The kernels before and after the ladder. An item that is invalid or at infinity goes on like any
// other, and only its status differs.
//
// Source:  Antão, Bajard and Sousa 2012, equations 3 and 5. Equation 3 loses its leading minus.
R"cl(
kernel void prepare(global const Constants* all, uint operation, uint items,
                    global const Number* ks, global const Number* xs, global const Number* ys,
                    global const uchar* given, global Start* starts) {
  const size_t item = get_global_id(0);
  if (item >= items) return;
  global const Modulus* in = &all->field;
  const Number k = ks[item];
  Number plain_x = all->gx, plain_y = all->gy;
  if (operation != BASE_MUL) plain_x = xs[item], plain_y = ys[item];
  Number x = load(in, plain_x), y = load(in, plain_y);

  const Number cubic = add(in, mul(in, sub(in, mul(in, x, x), all->three), x), all->b);
  const bool on_curve = is_below(plain_x, in->p) & is_below(plain_y, in->p) &
                        is_zero(sub(in, mul(in, y, y), cubic));
  const bool infinite = (operation != BASE_MUL) & ((given[item] & ITEM_INFINITY) != 0);
  const bool is_key = !is_zero(k) & is_below(k, all->order.p);
  const bool valid = (given[item] != ITEM_INVALID) &
                     (operation == ECDH ? on_curve & !infinite & is_key : on_curve | infinite);

  // The paper's addition multiplies Z by x_G. So for G = (0, y) the ladder takes k / 2 times 2G.
  const bool zero_x = is_zero(x);
  x = select_number(zero_x, all->doubled_x, x);
  y = select_number(zero_x, mul(in, y, all->doubled_y), y);
  const Number factor = select_number(zero_x, all->half_order, small(1));

  starts[item] = (Start){mul(&all->order, load(&all->order, k), factor), mul(in, x, all->radix), x,
                         y, !valid ? ITEM_INVALID : infinite ? ITEM_INFINITY : ITEM_OK};
}

// Equation 5 modulo p, times a factor that all four coordinates share. The fractions xi_i / m_i are
// added one at a time. Their sum is alpha plus the value over B, so alpha is the nearest integer.
Number coordinate(global const Constants* all, global const ushort* xi) {
  global const Modulus* in = &all->field;
  Number numerator = small(0), denominator = small(1);
  uint fraction = 1 << 15;
#pragma unroll 1
  for (int i = 0; i < CHANNELS; ++i) {
    const uint m = all->channel[i].second;
    numerator = add(in, mul(in, small(m), numerator), mul(in, small(xi[i]), denominator));
    denominator = mul(in, small(m), denominator);
    fraction += ((uint)xi[i] << 16) / m;
  }
  return sub(in, mul(in, small(1), numerator), mul(in, small(fraction >> 16), denominator));
}

kernel void recover(global const Constants* all, uint operation, uint items,
                    global const Start* starts, global const End* ends, global Number* xs,
                    global Number* ys, global uchar* statuses) {
  const size_t item = get_global_id(0);
  if (item >= items) return;
  global const Modulus* in = &all->field;
  const Number x_g = starts[item].base_x, y_g = starts[item].base_y;
  const Number xp = coordinate(all, ends[item].xi[0]), zp = coordinate(all, ends[item].xi[1]);
  Number x = xp, y = small(0), z = zp;

  // y_P = (2b + (x_G x_P - 3)(x_G + x_P) - x_Q (x_G - x_P)^2) / 2 y_G, over Z_P^2 Z_Q. Where
  // Q = P + G is at infinity that fails, and P is -G.
  if (operation != ECDH) {
    const Number xq = coordinate(all, ends[item].xi[2]), zq = coordinate(all, ends[item].xi[3]);
    const Number gz = mul(in, x_g, zp), gap = sub(in, gz, xp);
    const Number bzz = mul(in, all->b, mul(in, zp, zp));
    const Number cross = sub(in, mul(in, x_g, xp), mul(in, all->three, zp));
    const Number inner = add(in, add(in, bzz, bzz), mul(in, cross, add(in, gz, xp)));
    const Number above = sub(in, mul(in, zq, inner), mul(in, xq, mul(in, gap, gap)));
    const Number scale = mul(in, add(in, y_g, y_g), mul(in, zp, zq));
    const bool opposite = is_zero(zq);
    x = select_number(opposite, xp, mul(in, xp, scale));
    y = select_number(opposite, sub(in, small(0), mul(in, y_g, zp)), above);
    z = select_number(opposite, zp, mul(in, zp, scale));
  }

  const Number inverse = mul(in, small(1), invert(in, z));
  xs[item] = mul(in, x, inverse);
  ys[item] = mul(in, y, inverse);
  const uint status = starts[item].status;
  statuses[item] = (status == ITEM_OK) & is_zero(zp) ? ITEM_INFINITY : status;
}
)cl"
