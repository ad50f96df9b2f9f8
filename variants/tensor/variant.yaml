summary: Montgomery's product in bytes on the tensor cores, a warp to a number
source: field.cuh
field: tensor::Field
ops: [add, sub, mul, sqr, exp]
min_bits: 545
max_bits: 8192
constant_time: true
knobs:
  method:
    summary: a constant-time fixed window, a faster window for public exponents, or the plain binary method
    ops: [exp]
    values:
      window:
      public: {constant_time: false}
      binary: {constant_time: false}
