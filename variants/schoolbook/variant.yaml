summary: the traditional row-by-row product that Zheng et al. compare with
citation: Zheng et al. 2014, "Exploiting the Potential of GPUs for Modular Multiplication in ECC", section 3.1
source: field.cuh
field: schoolbook::Field
ops: [add, sub, mul, sqr, inv, wide-mul, wide-sqr]
max_bits: 544
constant_time: true
knobs:
  reduction:
    summary: by additions alone for a generalised Mersenne prime, or by rows for any modulus
    values:
      solinas: {moduli: [sm2, p224, p256], bindings: compile}
      montgomery:
