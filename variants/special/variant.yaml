summary: the fields of SM2, P-256 and secp256k1, each reduced by its prime's shape
source: field.cuh
field: special::Field
ops: [add, sub, mul, sqr, inv]
moduli: [sm2, p256, secp256k1]
bindings: compile
constant_time: true
knobs:
  ending:
    summary: a reduction ends by comparing with p; or in a sign, after a shorter square
    values: [comparison, sign]
    implied: comparison
