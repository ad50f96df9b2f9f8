summary: Montgomery's product on the FP64 pipe, with two limb products in one
source: field.cuh
field: paired::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
min_bits: 161
max_bits: 1024
constant_time: true
knobs:
  lanes:
    summary: threads that share one number
    values:
      1: {max_bits: 544, bindings: [compile, run]}
      2: {min_bits: 545}
  method:
    summary: a constant-time fixed window, a faster window for public exponents, or the plain binary method
    ops: [exp]
    values:
      window:
      public: {constant_time: false}
      binary: {constant_time: false}
