summary: Zheng's product, ordered so that multiply-adds absorb nearly every addition
citation: Zheng et al. 2014, "Exploiting the Potential of GPUs for Modular Multiplication in ECC", Algorithms 1 and 2
source: field.cuh
field: madc::Field
ops: [add, sub, mul, sqr, inv, wide-mul, wide-sqr]
max_bits: 544
constant_time: true
knobs:
  reduction:
    summary: by additions alone for a generalised Mersenne prime, or by rows for any modulus
    values:
      solinas: {moduli: [sm2, p224, p256], bindings: compile}
      montgomery:
