summary: the x-only Montgomery ladder in RNS, reduced after each set of products
citation: Antão, Bajard and Sousa 2012, "RNS-Based Elliptic Curve Point Multiplication for Massive Parallel Architectures", section 4.3
source: ladder.cuh
algorithm: ladder_type2
ops: [point-mul, base-mul, ecdh]
max_bits: 521
a: [-3]
constant_time: false
knobs:
  version:
    summary: a warp for each point and a word for each channel, or a row of the paper's Table 6
    values:
      - tuned
      - optimised       # mu-computed with Algorithm 2: Version K, or with shenoy Version S
      - mu-precomputed  # mu is looked up in constant memory
      - mu-computed     # mu is computed once, into shared memory
      - shared          # mu is computed in each extension, from constants in shared memory
      - constant        # the same, from constant memory
  extension:
    summary: how the second base extension finds its correction
    values: [kawamura, shenoy]
    ruled_out:
      bajard: it leaves an offset, and the second extension must be exact
      mrs: its digits come one after another, so the paper sets it aside (section 2.2)
  per-block:
    summary: point multiplications in one block
    values: [4]
    range: [1, 20]
