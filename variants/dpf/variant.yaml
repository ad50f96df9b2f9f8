summary: 52-bit limbs in doubles on the FP64 pipe, in one lane or across several
citation: 'DPF, as described in Xiong et al. 2025, "gECC: A GPU-based high-throughput framework for Elliptic Curve Cryptography", sections 2.2.2 and 4.1.1'
source: field.cuh
field: dpf::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
max_bits: 4096
constant_time: true
knobs:
  lanes:
    summary: threads that share one number
    # About ten limbs to a lane are fastest: fewer spend more on shuffles, and more outgrow the
    # registers and the instruction cache.
    values:
      1: {max_bits: 544}
      2: {max_bits: 1120}
      4: {max_bits: 2048}
      8: {min_bits: 257}
      16: {min_bits: 513}
      32: {min_bits: 1024}
  split:
    summary: how the halves of a product become integers; by underflow, or by the published offsets
    values: [subnormal, offset]
  method:
    summary: a constant-time fixed window, whose table is scanned by selections or by multiply-adds; a faster window for public exponents; or the plain binary method
    ops: [exp]
    values:
      window:
      fma-window:
      public: {constant_time: false}
      binary: {constant_time: false}
