summary: right-to-left's product, of operands whose bytes each give a limb as a share of its bound
source: product.cuh
algorithm: extreme_limbs
ops: [mul]
moduli: [secp256k1]
bindings: compile
constant_time: false
