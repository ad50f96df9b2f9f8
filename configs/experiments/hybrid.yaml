summary: The hybrid variant at curve sizes, beside the fields that it improves on.
energy: true
matrices:
  - variants: [hybrid]
    ops: [mul, sqr]
    params: [rand256, sm2, secp256k1, p256, bn254, rand384, bls12-381]
  - {variants: [hybrid], ops: mul, params: [rand192, rand512]}
  - {variants: [hybrid], ops: mul, params: rand256, bindings: run}
  - {variants: [dpf, sos], ops: mul, params: [rand256, rand384]}
  - {variants: [dpf], ops: sqr, params: rand256}
  - {variants: [special], ops: [mul, sqr], params: sm2}
