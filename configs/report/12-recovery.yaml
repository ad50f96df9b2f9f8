title: Recovery, Schnorr and decompression
text: >-
  These operations are given a point by its x alone, so each needs a square root, or a way around
  one. Every timed item is valid and has a point of its own. The inputs are public, and no row is
  constant-time.
claims:
  - claim: Where a = 0, Eisenstein digits recover keys faster than signed windows on GLV's two halves.
    published: not published; this project's own
    run: signatures
    of: {variant: "jacobian:method=eisenstein", op: ecdsa-recover, params: secp256k1}
    over: {variant: "jacobian:method=glv", op: ecdsa-recover, params: secp256k1}
    at_least: 1.05
    otherwise: The additions that they save are lost to reading their larger table.
exhibits:
  recovery-operations:
    table: measurements
    run: signatures
    variant: [jacobian, gmp, UltrafastSecp256k1]
    op: [ecdsa-recover, schnorr-verify, decompress, ecdsa-verify]
    params: secp256k1
    columns: [variant, op, params, batch, throughput, 95% interval, table, limited by, reached, flags]
    caption: The operations on a point's x, beside ECDSA verification, which is given the whole key.
