// Positional Montgomery arithmetic for the kernels before and after the ladder, which give an item
// one work-item. Values are in [0, p). It is a small share of the work, so it is written plainly.
R"cl(
Number select_number(bool condition, Number a, Number b) {
  const uint mask = 0 - (uint)condition;
  for (int i = 0; i < WORDS; ++i) b.limb[i] ^= (a.limb[i] ^ b.limb[i]) & mask;
  return b;
}

Number small(uint word) {
  Number x = {{word}};
  return x;
}

// *a += sign * b, for a sign of 1 or -1. Returns the carry, or -1 for a borrow.
int combine(Number* a, int sign, Number b) {
  long column = 0;
  for (int i = 0; i < WORDS; ++i) {
    column += a->limb[i] + sign * (long)b.limb[i];
    a->limb[i] = (uint)column;
    column >>= 32;
  }
  return (int)column;
}

bool is_below(Number x, Number bound) { return combine(&x, -1, bound) < 0; }
bool is_zero(Number x) { return is_below(x, small(1)); }

// top 2^(32 WORDS) + x modulo p, for a value below 2p.
Number subtract_once(Number x, int top, Number p) {
  Number difference = x;
  top += combine(&difference, -1, p);
  return select_number(top < 0, x, difference);
}

Number add(global const Modulus* in, Number a, Number b) {
  const int carry = combine(&a, 1, b);
  return subtract_once(a, carry, in->p);
}

Number sub(global const Modulus* in, Number a, Number b) {
  const bool negative = combine(&a, -1, b) < 0;
  combine(&a, 1, select_number(negative, in->p, small(0)));
  return a;
}

// a b / 2^(32 WORDS), for any a, with the product and the reduction of each row in one pass.
__attribute__((noinline)) Number mul(global const Modulus* in, Number a, Number b) {
  Number sum = small(0);
  ulong top = 0;
#pragma unroll 1
  for (int i = 0; i < WORDS; ++i) {
    ulong product = (ulong)a.limb[i] * b.limb[0] + sum.limb[0];
    const uint quotient = (uint)product * in->minus_inverse;
    ulong reduced = (ulong)quotient * in->p.limb[0] + (uint)product;
    for (int j = 1; j < WORDS; ++j) {
      product = (product >> 32) + (ulong)a.limb[i] * b.limb[j] + sum.limb[j];
      reduced = (reduced >> 32) + (ulong)quotient * in->p.limb[j] + (uint)product;
      sum.limb[j - 1] = (uint)reduced;
    }
    top += (product >> 32) + (reduced >> 32);
    sum.limb[WORDS - 1] = (uint)top;
    top >>= 32;
  }
  return subtract_once(sum, (int)top, in->p);
}

// Takes any integer into the field's form. A product by a plain number takes it out again.
Number load(global const Modulus* in, Number x) { return mul(in, x, in->r_squared); }

// x^(p - 2). It branches on p alone.
Number invert(global const Modulus* in, Number x) {
  Number exponent = in->p, power = load(in, small(1));
  combine(&exponent, -1, small(2));
#pragma unroll 1
  for (int bit = 32 * WORDS - 1; bit >= 0; --bit) {
    power = mul(in, power, power);
    if (exponent.limb[bit / 32] >> bit % 32 & 1) power = mul(in, power, x);
  }
  return power;
}
)cl"
