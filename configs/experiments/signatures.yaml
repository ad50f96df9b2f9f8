summary: Signing, verifying and recovering keys. On SM2, each step from gECC's method to our fastest.
figures: [throughput]
matrices:
  # The headlines: ours by gECC's method, and our fastest. The batch is one of the paper's: 2^12
  # items for each of 528 schedulers.
  - variants: batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    peers: [gECC]
    ops: [sm2-sign, sm2-verify]
    params: sm2
    batches: &large [2162688]
    energy: true
    figures: &hosted [throughput, end-to-end]
  - {variants: ["jacobian:field=hybrid", "batch-affine:field=special"], ops: sm2-sign, params: sm2, batches: *large, energy: true, figures: *hosted}
  - {variants: "jacobian:field=hybrid,table=16", ops: sm2-verify, params: sm2, batches: *large, energy: true, figures: *hosted}
  # The steps between them.
  - {variants: "batch-affine:field=special,table=1", ops: sm2-sign, params: sm2, batches: *large}
  - variants:
      - batch-affine:field=special,method=binary,table=1
      - batch-affine:field=special,table=1
      - batch-affine:field=special,table=8
      - batch-affine:field=special,table=16
      - jacobian:field=special,table=16
      - jacobian:field=hybrid,table=8
    ops: sm2-verify
    params: sm2
    batches: *large
  # We have no GPU peer for P-256, so the CPU's best-known library stands there.
  - {variants: "jacobian:field=hybrid", peers: [openssl], ops: ecdsa-sign, params: p256}
  - {variants: "jacobian:field=hybrid,table=16", peers: [openssl], ops: ecdsa-verify, params: p256}
  - {variants: "jacobian:field=hybrid,method=eisenstein,table=16", peers: [UltrafastSecp256k1], ops: ecdsa-verify, params: secp256k1}
  # A point given by its x alone.
  - {variants: "jacobian:field=hybrid", ops: [ecdsa-recover, schnorr-verify, decompress], params: secp256k1}
  - {variants: ["jacobian:field=hybrid,method=glv", gmp], ops: ecdsa-recover, params: secp256k1}
  - {variants: [], peers: [UltrafastSecp256k1], ops: [ecdsa-recover, schnorr-verify], params: secp256k1}
