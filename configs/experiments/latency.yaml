summary: A block of 200 signatures on secp256k1, with four warps to each and with one thread.
matrices:
  - {variants: right-to-left, ops: [ecdsa-recover, ecdsa-verify, schnorr-verify], params: secp256k1}
  - {variants: jacobian, ops: ecdsa-recover, params: secp256k1}
batches: [200]
