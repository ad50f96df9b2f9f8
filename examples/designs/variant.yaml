summary: Alternatives to hybrid at 256 bits, kept so that they can be timed
source: field.cuh
field: designs::Field
ops: [mul, sqr]
min_bits: 225
max_bits: 256
bindings: compile
constant_time: true
knobs:
  design:
    summary: how it differs from sos
    values:
      fp64-reduction:
      karatsuba:
      truncated:
      karatsuba-sm2: {moduli: sm2}
      doubled-square: {moduli: sm2}
