summary: The CPU baseline's operations and methods on every kind of curve
matrices:
  - variants: "gmp:threads=all"
    ops: [point-add, point-mul, base-mul, ecdh, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify, ecdsa-recover, schnorr-verify, decompress]
    params: [p192, p224, p256, p384, p521, sm2, secp256k1, brainpoolp256r1, bn254, pallas, bls12-381, bls12-377]
    knobs: all
