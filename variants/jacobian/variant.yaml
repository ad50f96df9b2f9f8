summary: points, ECDH and signatures in Jacobian coordinates, a point to a thread
citation: Szerwinski and Güneysu 2008, section 5.3; Zheng et al. 2014; the baseline of Xiong et al. 2025
source: engine.cuh
algorithm: jacobian
ops:
  point-mul:
  base-mul:
  point-add:
  ecdh:
  ecdsa-sign:
  ecdsa-verify: {constant_time: false}
  sm2-sign:
  sm2-verify: {constant_time: false}
  ecdsa-recover: &compressed {source: compressed.cuh, constant_time: false}
  schnorr-verify: *compressed
  decompress: *compressed
max_bits: 521
cofactors: true
constant_time: true
knobs:
  field:
    summary: the field variant of the coordinates
    type: field
    values: [hybrid, special, sos]
    without_gpu: [special, sos]
  method:
    summary: for an unknown point; signed windows, with GLV or joint digits where a = 0, or the papers' plain methods
    ops: &unknown-point [point-mul, ecdh, ecdsa-verify, sm2-verify, ecdsa-recover, schnorr-verify]
    values:
      eisenstein:
        a: 0
        bindings: compile
        for_ops: [ecdsa-verify, sm2-verify, ecdsa-recover, schnorr-verify]
        preferred: {for_ops: &combining [ecdsa-recover, schnorr-verify]}
      glv: {a: 0, bindings: compile}
      window:
      naf:
      binary:
  window:
    summary: the bits in a signed window
    ops: *unknown-point
    values: [4]
    range: [3, 6]
  table:
    summary: the bits in a window of the generator's table; 1 is the papers' table of doublings, and auto is up to 16
    ops: [base-mul, ecdsa-sign, sm2-sign, ecdsa-verify, sm2-verify, ecdsa-recover, schnorr-verify]
    values:
      auto: {number: 0, for_ops: *combining}
      8:
      1:
    range: [1, 26]
  scalars:
    summary: whether branches and addresses may depend on them
    ops: [point-mul, base-mul, ecdh, ecdsa-sign, sm2-sign]
    values:
      secret:
      public: {constant_time: false}
  inversion:
    summary: one for up to 32 items, or one for each, by division steps or by Fermat's power
    ops: [point-mul, base-mul, point-add, ecdh, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify, ecdsa-recover, schnorr-verify]
    values: [shared, divsteps, fermat]
