summary: the least latency for a signature on secp256k1, with four warps to each
citation: Renes, Costello and Batina 2016; Gallant, Lambert and Vanstone 2001; Bernstein and Yang 2019
source: signatures.cuh
algorithm: right_to_left
ops: [ecdsa-recover, ecdsa-verify, schnorr-verify]
moduli: [secp256k1]
a: 0
bindings: compile
constant_time: false
