title: Curves and signatures
text: >-
  Each item has its own scalar, point, key and signature. Its inputs are validated and its result
  made affine inside the timed launch. A row that is constant-time has no branch or address that
  depends on a scalar. A row that is marked unverified is a peer's own program.
claims:
  - claim: Batched affine additions overtake Jacobian ones for an unknown point, in a large batch, both in constant time.
    published: not published; this project's own
    run: curves
    of: {variant: "batch-affine:field=special,method=window", op: point-mul, params: sm2, batch: 4194304}
    over: {variant: "jacobian:field=special,method=window", op: point-mul, params: sm2, batch: 4194304}
    at_least: 1
    otherwise: >-
      Four in five operations are doublings, and an affine doubling with its share of the inversion
      costs about as many products as a Jacobian one, and memory traffic besides.
  - claim: Batched affine additions overtake Jacobian ones for a fixed point, in a large batch, both in constant time.
    published: not published; this project's own
    run: curves
    of: {variant: "batch-affine:field=special,table=8", op: base-mul, params: sm2, batch: 4194304}
    over: {variant: "jacobian:field=special,table=8", op: base-mul, params: sm2, batch: 4194304}
    at_least: 1
    otherwise: The products that they save are lost to memory traffic and to reading the table twice.
exhibits:
  curve-operations:
    table: measurements
    run: [curves, signatures]
    variant: ["jacobian:field=hybrid", "jacobian:field=special", "batch-affine:field=special", gmp, gECC, UltrafastSecp256k1, openssl]
    op: [point-add, point-mul, base-mul, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify]
    params: [sm2, p256, secp256k1]
    columns: [variant, op, params, batch, throughput, 95% interval, constant time, table, scratch an item, limited by, reached, flags]
    caption: The fast settings on the 256-bit curves, with the size of each table.
  curve-batches:
    figure: lines
    run: curves
    variant: ["jacobian:field=special", "batch-affine:field=special"]
    op: [point-mul, base-mul]
    params: sm2
    x: batch
    caption: Constant-time multiplications on SM2, against the batch size.
  point-mul-by-field:
    figure: bars
    run: curves
    variant: "jacobian:method=window,scalars=secret"
    op: point-mul
    params: sm2
    caption: >-
      One constant-time point multiplication, over each field variant. hybrid, special, schoolbook
      and madc use the shape of the prime, and the others do not.
  point-mul-by-width:
    table: measurements
    run: curves
    variant: jacobian
    op: point-mul
    columns: [variant, params, throughput, 95% interval, constant time]
    caption: Point multiplication by curve and field.
macros:
  SmTwoPointMul: {op: point-mul, params: sm2, origin: own, variant: ["jacobian:scalars=secret", "batch-affine:scalars=secret"]}
  SmTwoSign: {op: sm2-sign, params: sm2, origin: own}
  SmTwoVerify: {op: sm2-verify, params: sm2, origin: own}
