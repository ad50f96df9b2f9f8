summary: Every operation and knob of jacobian, on the standard curves and a tiny one; its defaults on the other kinds.
matrices:
  - variants: jacobian
    knobs: all
    ops: [point-add, point-mul, base-mul, ecdh, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify, ecdsa-recover, schnorr-verify, decompress]
    params: [p192, p224, p256, p384, p521, sm2, secp256k1, "23:1:4:0:2:29"]
  - variants: ["jacobian:window=3,table=2", "jacobian:window=6,table=11,scalars=public"]
    ops: [point-mul, base-mul]
    params: [p224, secp256k1]
  # A general a; many factors 2 in p - 1; and cofactors, odd and even.
  - variants: jacobian
    ops: [point-add, ecdh, ecdsa-sign, ecdsa-verify, ecdsa-recover, schnorr-verify, decompress]
    params: [brainpoolp256r1, bn254, pallas, bls12-381, bls12-377, "23:1:1:17:3:7:4"]
