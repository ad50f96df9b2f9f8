summary: the x-only Montgomery ladder in RNS, reduced only at the end of each step
citation: Antão, Bajard and Sousa 2012, "RNS-Based Elliptic Curve Point Multiplication for Massive Parallel Architectures", section 4.2
source: ladder.cuh
algorithm: ladder_type1
ops: [point-mul, base-mul, ecdh]
min_bits: 5
max_bits: 256
a: [-3]
constant_time: false
knobs:
  version:
    summary: with Type II's look-up of mu and its channel reduction, or as in the paper's Table 6
    values: [optimised, constant]
    ruled_out:
      tuned: a Type I base has more channels than a warp has lanes
      mu-computed: &too-large >-
        the paper's GPU has too little memory for Type I's table of mu (section 4.2); the version
        optimised has the table
      mu-precomputed: *too-large
  extension:
    summary: how the second base extension finds its correction
    values:
      shenoy:
      kawamura: {max_bits: 176}  # in wider bases the error of its estimate reaches 1
    ruled_out:
      bajard: it leaves an offset, and the second extension must be exact
      mrs: its digits come one after another, so the paper sets it aside (section 2.2)
  per-block:
    summary: point multiplications in one block
    values: [1]
    range: [1, 12]
