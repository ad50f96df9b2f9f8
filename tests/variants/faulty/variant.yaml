summary: A Montgomery field with one planted fault, which the checker must find
source: field.cuh
field: faulty::Field
ops: [mul]
moduli: [rand256, sm2]
constant_time: false
knobs:
  fault:
    summary: what is wrong
    values:
      none:
      dropped-carry:
      no-subtraction:
      nine-additions: {moduli: sm2}
      crash:
      hang:
