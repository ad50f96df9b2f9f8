summary: Every operation and knob of jacobian, on every named curve and on a tiny one.
matrices:
  - variants: jacobian
    knobs: all
    ops: [point-add, point-mul, base-mul, ecdh, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify]
    params: [p192, p224, p256, p384, p521, sm2, secp256k1, "23:1:4:0:2:29"]
  - variants: ["jacobian:window=3,table=2", "jacobian:window=6,table=11,scalars=public"]
    ops: [point-mul, base-mul]
    params: [p224, secp256k1]
