summary: the product on the integer multiplier, its reduction on the tensor cores
source: field.cuh
field: fold::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
min_bits: 97
max_bits: 2048
bindings: [compile, run]
for_ops: [add, sub, mul, sqr, inv, exp, ecm, ecm-stage2, ecm-curves]
specific_to: sm_90
constant_time: true
knobs:
  method:
    summary: a constant-time fixed window, a faster window for public exponents, or the plain binary method
    ops: [exp]
    values:
      window:
      public: {constant_time: false}
      binary: {constant_time: false}
