summary: The hybrid variant at curve sizes, with limbs of each kind and under each binding.
matrices:
  - {variants: [hybrid], ops: &ops [add, sub, mul, sqr, inv], params: [sm2, p256, secp256k1]}
  # From 46 to 52 bits in a limb.
  - variants: ["hybrid:design=paired"]
    ops: *ops
    params: [rand192, p224, rand256, rand288, rand352, rand384, rand512, p521]
    bindings: [compile, run]
  - {variants: ["hybrid:design=integer"], ops: *ops, params: rand160}
  - {variants: [hybrid], ops: exp, params: rand256, bindings: [item, run]}
  - {variants: ["jacobian:field=hybrid"], ops: [point-mul, ecdsa-verify], params: [p256, p384]}
  - {variants: ["edwards-ecm:field=hybrid"], ops: ecm, params: ecm280, bindings: run}
