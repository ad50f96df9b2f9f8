summary: primes just below a power of two, reduced by their shape
source: field.cuh
field: solinas::Field
ops: [add, sub, mul, sqr, inv]
moduli: [p192, p224, p384, p521, p25519]
bindings: compile
constant_time: true
