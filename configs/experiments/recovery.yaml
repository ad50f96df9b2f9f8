summary: Key recovery, Schnorr verification and decompression, with the items on the GPU, beside the CPU's.
matrices:
  - {variants: [jacobian, gmp], ops: [ecdsa-recover, schnorr-verify, decompress], params: secp256k1}
  - {variants: "jacobian:method=glv", ops: ecdsa-recover, params: secp256k1}
  - {variants: "jacobian:method=eisenstein,table=16", ops: ecdsa-verify, params: secp256k1}
  - {variants: jacobian, ops: decompress, params: p224}
