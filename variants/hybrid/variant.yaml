summary: "the fastest design for each modulus: integer, FP64 or tensor cores"
source: field.cuh
field: hybrid::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
max_bits: 8192
constant_time: true
knobs:
  design:
    summary: the variant that computes; the default is the first that takes the modulus and suits the GPU
    values:
      shaped: {moduli: [sm2, p256, secp256k1, p192, p224, p384, p521, p25519], bindings: compile}
      fold:
        min_bits: 97
        max_bits: 2048
        bindings: [compile, run]
        for_ops: [add, sub, mul, sqr, inv, exp, ecm]
        specific_to: sm_90
        # Squares gain first. Past 1024 bits the matrix needs much shared memory.
        preferred:
          - {for_ops: sqr, min_bits: 193, max_bits: 1024, needs: {int8: 2048}}
          - {for_ops: [mul, sqr, exp], min_bits: 353, max_bits: 1024, needs: {int8: 1024}}
          - {for_ops: [mul, sqr, exp], min_bits: 1025, needs: {int8: 1024, shared_kb: 163}}
      paired:
        min_bits: 161
        max_bits: 544
        bindings: [compile, run]
        preferred: &fast-fp64 {needs: {fp64: 64}}
      integer: {max_bits: 544}
      paired-lanes: {min_bits: 545, max_bits: 1024, preferred: *fast-fp64}
      fp64: {min_bits: 545, max_bits: 1856, preferred: *fast-fp64}
      tensor:
        min_bits: 545
        # Slower tensor cores overtake the integer multiplier later.
        preferred: [{min_bits: 1857, needs: {int8: 2048}}, {min_bits: 2561, needs: {int8: 1024}}]
      integer-lanes: {min_bits: 545, max_bits: 4096}
  method:
    summary: a constant-time fixed window, a faster window for public exponents, or the plain binary method
    ops: [exp]
    values:
      window:
      public: {constant_time: false}
      binary: {constant_time: false}
