summary: gECC's affine points, with one inversion shared by a whole batch
citation: 'Xiong et al. 2025, "gECC: A GPU-based high-throughput framework for Elliptic Curve Cryptography", section 3'
source: engine.cuh
algorithm: affine
ops:
  point-mul:
  base-mul:
  point-add:
  ecdh:
  ecdsa-sign:
  ecdsa-verify: {constant_time: false}
  sm2-sign:
  sm2-verify: {constant_time: false}
max_bits: 521
constant_time: true
knobs:
  field:
    summary: the field variant of the coordinates
    type: field
    values:
      # Its FP64 designs are slower here than sos.
      hybrid: {preferred: {moduli: [sm2, p256, secp256k1], bindings: compile}}
      special:
      sos:
    without_gpu: [special, sos]
  method:
    summary: for an unknown point; signed windows, the paper's Algorithm 3, or its Jacobian baseline
    ops: &unknown-point [point-mul, ecdh, ecdsa-verify, sm2-verify]
    values: [window, binary, naf]
  window:
    summary: the bits in a signed window; auto is 3 for a secret scalar, else 4
    ops: *unknown-point
    values: {auto: {number: 0}}
    range: [2, 6]
  table:
    summary: the bits in a window of the generator's table; 1 is the paper's table of doublings
    ops: [base-mul, ecdsa-sign, sm2-sign, ecdsa-verify, sm2-verify]
    values: [8, 1]
    range: [1, 26]
  scalars:
    summary: whether branches and addresses may depend on them
    ops: [point-mul, base-mul, ecdh, ecdsa-sign, sm2-sign]
    values:
      secret:
      public: {constant_time: false}
  fusion:
    summary: one sweep over memory for each round; the paper's fused kernel; or a kernel for each step
    values: [sweeps, steps, none]
  layout:
    summary: of the scratch memory; by warps in 16-byte pieces, or the paper's two
    values: [tiles, columns, rows]
  cache:
    summary: whether part of the L2 cache is set aside for the running products, as in the paper
    values: [plain, persistent]
  inversion:
    summary: one for each block, by gather, apply and scatter, or one in each thread
    values: [gas, thread]
