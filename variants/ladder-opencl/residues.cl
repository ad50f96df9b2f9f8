// RNS Montgomery multiplication: a work-item for each pair of 16-bit channels, several
// multiplications to a group, and barriers between the steps.
//
// Source:  Antão, Bajard and Sousa 2012, Figure 2, Table 5 and Algorithm 2.
R"cl(
#define LANES (CHANNELS + SHENOY)
#define LARGEST_SET 7
enum { TO_SECOND, TO_FIRST };

// On a GPU a set stays in registers only if all is inlined. A compiler for CPUs turns the code
// between barriers into loops over the work-items, and takes minutes unless that code is short.
#define INLINED static inline __attribute__((always_inline))
#if ON_GPU
#define ROUTINE INLINED
#else
#define ROUTINE __attribute__((noinline))
#endif

// Of two candidates m apart, one is the residue, and the other is larger or has wrapped.
// This is a b + addend modulo m, for any three of 16 bits.
uint channel_mul(uint m, uint a, uint b, uint addend) {
  uint z = a * b + addend;
  for (int pass = 0; pass < PASSES; ++pass) z = (0x10000 - m) * (z >> 16) + (z & 0xffff);
  return min(z, z - m);
}
uint channel_add(uint m, uint a, uint b) { return min(a + b, a + b - m); }
uint channel_sub(uint m, uint a, uint b) { return min(a - b, a - b + m); }

// That of the second base is divided by B_i, which makes it xi.
typedef struct { uint first, second; } Residues;

// What the work-items of one multiplication pass to each other.
typedef struct {
  ushort xi[2][LARGEST_SET][CHANNELS];
  ushort alpha[LARGEST_SET];
} Exchange;

// The paper's mu: A_j modulo lane i's second modulus, and B_j modulo its first.
typedef struct { ushort entry[2][CHANNELS][LANES]; } Mu;

// One work-item's view of the arithmetic.
typedef struct {
  int lane;
  Channel own;
  uint kawamura_bits, kawamura_offset;
  local const Mu* mu;
  local Exchange* exchange;
} Lane;

// The group's multiplications share the work. A barrier must follow.
ROUTINE void compute_mu(global const Constants* all, local Mu* mu, int lane, int slot) {
  const uint first = all->channel[lane].first, second = all->channel[lane].second;
#pragma unroll 1
  for (int j = slot; j < CHANNELS; j += PER_BLOCK) {
    uint in_second = 1, in_first = 1;
#pragma unroll 1
    for (int other = 0; other < CHANNELS; ++other) {
      if (other == j) continue;
      in_second = channel_mul(second, in_second, all->channel[other].first, 0);
      in_first = channel_mul(first, in_first, all->channel[other].second, 0);
    }
    mu->entry[TO_SECOND][j][lane] = in_second;
    mu->entry[TO_FIRST][j][lane] = in_first;
  }
}

// Horner's rule, on the 16-bit digits of x.
ROUTINE Residues residues_of(const Lane* in, Number x) {
  const uint first = in->own.first, second = in->own.second;
  Residues sum = {0, 0};
#pragma unroll 1
  for (int i = 2 * WORDS - 1; i >= 0; --i) {
    const uint digit = x.limb[i / 2] >> i % 2 * 16 & 0xffff;
    sum.first = channel_mul(first, sum.first, 0x10000 - first, digit);
    sum.second = channel_mul(second, sum.second, 0x10000 - second, digit);
  }
  return (Residues){sum.first, channel_mul(second, sum.second, in->own.cofactor_inverse, 0)};
}

// These are exact while the result lies within the bases' range.
ROUTINE Residues plus(const Lane* in, Residues x, Residues y) {
  return (Residues){channel_add(in->own.first, x.first, y.first),
                    channel_add(in->own.second, x.second, y.second)};
}
ROUTINE Residues minus(const Lane* in, Residues x, Residues y) {
  return (Residues){channel_sub(in->own.first, x.first, y.first),
                    channel_sub(in->own.second, x.second, y.second)};
}
ROUTINE Residues times(const Lane* in, uint factor, Residues x) {
  return (Residues){channel_mul(in->own.first, factor, x.first, 0),
                    channel_mul(in->own.second, factor, x.second, 0)};
}

#define FOR_EACH_PRODUCT(k) _Pragma("unroll") for (int k = 0; k < LARGEST_SET; ++k) if (k < size)

// The sum of each xi times its cofactor, modulo m. The set shares each mu.
ROUTINE void extend(const Lane* in, int direction, uint m, int size, uint* sums) {
  FOR_EACH_PRODUCT(k) sums[k] = 0;
#pragma unroll 1
  for (int j = 0; j < CHANNELS; ++j) {
    const uint mu = in->mu->entry[direction][j][in->lane];
    FOR_EACH_PRODUCT(k) sums[k] = channel_mul(m, in->exchange->xi[direction][k][j], mu, sums[k]);
  }
}

// Step 1.
ROUTINE void post_quotients(const Lane* in, int size, const Residues* x, const Residues* y) {
  const uint m = in->own.first;
  if (in->lane == CHANNELS) return;
  FOR_EACH_PRODUCT(k) {
    const uint product = channel_mul(m, x[k].first, y[k].first, 0);
    in->exchange->xi[TO_SECOND][k][in->lane] = channel_mul(m, product, in->own.r, 0);
  }
}

// Step 2, and the same in Shenoy's channel.
ROUTINE void reduce_in_second(const Lane* in, int size, Residues* x, const Residues* y) {
  const uint m = in->own.second;
  uint sums[LARGEST_SET];
  extend(in, TO_SECOND, m, size, sums);
  FOR_EACH_PRODUCT(k) {
    const uint product = channel_mul(m, x[k].second, y[k].second, 0);
    x[k].second = channel_mul(m, channel_mul(m, sums[k], in->own.s, product), in->own.t, 0);
    if (in->lane < CHANNELS) in->exchange->xi[TO_FIRST][k][in->lane] = x[k].second;
  }
}

// The sums of step 4, and in the last lane step 3: equation 7 in Shenoy's channel, or equation 22.
ROUTINE void post_alphas(const Lane* in, int size, Residues* x) {
  const uint m = in->own.first;
  uint sums[LARGEST_SET], alphas[LARGEST_SET];
  extend(in, TO_FIRST, m, size, sums);
  FOR_EACH_PRODUCT(k) x[k].first = sums[k];
  if (in->lane != LANES - 1) return;
  if (SHENOY) {
    FOR_EACH_PRODUCT(k) {
      alphas[k] = channel_mul(m, channel_sub(m, sums[k], x[k].second), in->own.correction, 0);
    }
  } else {
    FOR_EACH_PRODUCT(k) alphas[k] = in->kawamura_offset;
#pragma unroll 1
    for (int j = 0; j < CHANNELS; ++j) {
      FOR_EACH_PRODUCT(k) alphas[k] += in->exchange->xi[TO_FIRST][k][j] >> (16 - in->kawamura_bits);
    }
    FOR_EACH_PRODUCT(k) alphas[k] >>= in->kawamura_bits;
  }
  FOR_EACH_PRODUCT(k) in->exchange->alpha[k] = alphas[k];
}

// The rest of step 4.
ROUTINE void correct(const Lane* in, int size, Residues* x) {
  FOR_EACH_PRODUCT(k) {
    x[k].first = channel_mul(in->own.first, in->exchange->alpha[k], in->own.correction, x[k].first);
  }
}

// Replaces each x by x y / A modulo p. Takes products in [0, A p), and gives [0, (n + 2) p).
INLINED void multiply(const Lane* in, int size, Residues* x, const Residues* y) {
  post_quotients(in, size, x, y);
  barrier(CLK_LOCAL_MEM_FENCE);
  reduce_in_second(in, size, x, y);
  barrier(CLK_LOCAL_MEM_FENCE);
  post_alphas(in, size, x);
  barrier(CLK_LOCAL_MEM_FENCE);
  correct(in, size, x);
}
)cl"
