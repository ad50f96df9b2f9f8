summary: 37-bit limbs held twice; the FP64 pipe sums the tops of their products, and the integer multiplier the bottoms
source: field.cuh
field: twin::Field
ops: [add, sub, mul, sqr, inv]
max_bits: 288
constant_time: true
