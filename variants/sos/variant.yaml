summary: gECC's separated operand scanning, on even and odd accumulators
citation: 'Xiong et al. 2025, "gECC: A GPU-based high-throughput framework for Elliptic Curve Cryptography", sections 4.1.2 to 4.2'
source: field.cuh
field: sos::Field
ops: [add, sub, mul, sqr, inv, wide-mul, wide-sqr]
max_bits: 544
constant_time: true
knobs:
  reduction:
    summary: for SM2 by additions alone, in our grouping or the paper's; or for any modulus
    values:
      sm2-factored: {moduli: sm2, bindings: compile}
      sm2: {moduli: sm2, bindings: compile}
      generic:
