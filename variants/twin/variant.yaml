summary: 37-bit limbs held twice, for the FP64 pipe and for the integer multiplier
source: field.cuh
field: twin::Field
ops: [add, sub, mul, sqr, inv]
max_bits: 288
constant_time: true
