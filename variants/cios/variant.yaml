summary: Montgomery multiplication with interleaved reduction (CIOS), in one thread
citation: Szerwinski and Güneysu 2008, "Exploiting the Power of GPUs for Asymmetric Cryptography", Algorithm 1
source: field.cuh
field: cios::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
max_bits: 2048
constant_time: true
knobs:
  method:
    summary: a constant-time fixed window, or the paper's plain binary method
    ops: [exp]
    values:
      window:
      binary: {constant_time: false}
