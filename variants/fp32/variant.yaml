summary: signed 10-bit limbs in single precision, with a thread for each limb
citation: a reconstruction of GECCBAL 2008, "A GPU-accelerated Elliptic Curve Cryptography Big-number Arithmetic Library"
source: field.cuh
field: fp32::Field
ops: [add, sub, mul, sqr, inv]
max_bits: 288
constant_time: true
