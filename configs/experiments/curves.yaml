summary: Multiples of points, on each curve, over each field, and against the size of the batch.
figures: [throughput]
matrices:
  # The headline. gECC needs a large batch: this one is 2^12 items for each of 528 schedulers.
  - variants: jacobian:field=hybrid
    peers: [gECC]
    ops: point-mul
    params: sm2
    batches: [2162688]
    energy: true
    figures: [throughput, latency, end-to-end]
  - {variants: "jacobian:field=hybrid", peers: [gECC], ops: base-mul, params: sm2, batches: [2162688]}
  # Jacobian against batched affine coordinates.
  - variants: &coordinates ["jacobian:field=special", "batch-affine:field=special"]
    ops: [point-mul, base-mul]
    params: sm2
    batches: [1024, 8192, 32768, 131072, 524288, 2162688, 4194304]
  - {variants: *coordinates, ops: point-add, params: sm2}
  # The other fields.
  - variants:
      - jacobian:field=sos,field.reduction=generic
      - jacobian:field=madc
      - jacobian:field=schoolbook
      - jacobian:field=cios
      - jacobian:field=dpf
      - jacobian:field=cgbn-style,field.lanes=4
      - gmp
    ops: point-mul
    params: sm2
  # The other curves, on the prime's own reduction and on the two generic fields.
  - variants: ["jacobian:field=hybrid,field.design=shaped", "jacobian:field=hybrid,field.design=paired", "jacobian:field=sos"]
    ops: point-mul
    params: [p224, p384, p521]
  - {variants: "jacobian:field=hybrid,field.design=shaped", ops: point-mul, params: [p192, p256]}
  - {variants: "jacobian:field=hybrid", peers: [UltrafastSecp256k1], ops: point-mul, params: secp256k1}
  # A table of 64 MiB, as the peer has.
  - variants: ["jacobian:field=hybrid,scalars=public,table=17", "batch-affine:field=special,scalars=public,table=17"]
    peers: [UltrafastSecp256k1]
    ops: base-mul
    params: secp256k1
