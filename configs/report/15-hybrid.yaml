title: Past the IMAD wall
text: >-
  The pipes of a multiprocessor share its register file, and a well-made product on either pipe
  keeps that file busy. Running two kinds of code side by side therefore gains little. The hybrid
  variant reads less instead: on the FP64 pipe it pairs the limb products of the product and of the
  reduction, so that two cost about as much as one and a half. Modulo the SM2 and P-256 primes it
  stays on the integer multiplier and drops the final comparison.
claims:
  - claim: Paired limb products beat the integer multiplier by a fifth at 256 bits.
    published: not published; this project's own
    run: field
    of: {variant: paired, op: mul, params: rand256}
    over: {variant: sos, op: mul, params: rand256}
    at_least: 1.2
    otherwise: This GPU's FP64 pipe is slow beside its integer multiplier.
  - claim: They beat the plain FP64 product at 256 bits.
    published: not published; this project's own
    run: field
    of: {variant: paired, op: mul, params: rand256}
    over: {variant: dpf, op: mul, params: rand256}
    at_least: 1.05
    otherwise: The differences and the running sum cost what the spared products did.
  - claim: At 384 bits they beat it by 15%.
    published: not published; this project's own
    run: field
    of: {variant: paired, op: mul, params: rand384}
    over: {variant: dpf, op: mul, params: rand384}
    at_least: 1.15
    otherwise: The differences and the running sum cost what the spared products did.
  - claim: A reduction that ends in a sign squares faster modulo the SM2 prime than one that compares.
    published: not published; this project's own
    run: field
    of: {variant: "hybrid:design=shaped", op: sqr, params: sm2}
    over: {variant: special, op: sqr, params: sm2}
    at_least: 1
    otherwise: Additions are not the limit on this GPU.
  - claim: The paired field speeds a point multiplication on P-384 up by a tenth.
    published: not published; this project's own
    run: curves
    of: {variant: "jacobian:field=hybrid,field.design=paired", op: point-mul, params: p384}
    over: {variant: "jacobian:field=sos", op: point-mul, params: p384}
    at_least: 1.1
    otherwise: Its sums and the moves around its calls cost what its products spare.
  - claim: The shaped field speeds a point multiplication on SM2 up.
    published: not published; this project's own
    run: curves
    of: {variant: "jacobian:field=hybrid,scalars=secret", op: point-mul, params: sm2, batch: 2162688}
    over: {variant: "jacobian:field=special,method=window,scalars=secret", op: point-mul, params: sm2, batch: 2162688}
    at_least: 1
    otherwise: The multiplier is the limit, and both fields have the same multiplications.
exhibits:
  hybrid-mul:
    figure: bars
    run: field
    variant: [hybrid, dpf, "sos:reduction=generic", gECC, sppark]
    op: mul
    params: [rand256, rand384]
    caption: >-
      The hybrid product, the fields that it sets out to beat, and the peers, for moduli of no
      special form.
  hybrid-designs:
    table: measurements
    run: field
    variant: [hybrid, paired, dpf, "sos:reduction=generic", special, gECC, sppark, UltrafastSecp256k1]
    op: [mul, sqr]
    params: [rand256, bn254, sm2, p256, secp256k1, rand384, bls12-381]
    columns: [variant, op, params, binding, throughput, 95% interval, per joule, instructions, limited by, reached, predicted, flags]
    caption: Products and squares at curve sizes, with the bound model's prediction.
  hybrid-curves:
    table: measurements
    run: curves
    variant: ["jacobian:field=hybrid,field.design=paired", "jacobian:field=sos"]
    op: point-mul
    params: [p224, p384, p521]
    columns: [variant, params, throughput, 95% interval, limited by, reached]
    caption: Point multiplications on the two fields that take any prime.
  losing-designs:
    table: measurements
    run: rivals
    columns: [variant, op, params, throughput, 95% interval, instructions, limited by, predicted]
    caption: The designs of examples/designs, beside the fields that they have to beat.
macros:
  HybridMul: {variant: hybrid, op: mul, params: rand256}
  HybridSqr: {variant: hybrid, op: sqr, params: rand256}
  HybridMulWider: {variant: hybrid, op: mul, params: rand384}
