summary: From 1 to 100,000 signatures on secp256k1, with four warps to each and with one thread.
figures: [throughput, latency, end-to-end]
matrices:
  - {variants: [right-to-left, jacobian], ops: ecdsa-recover, params: secp256k1, batches: [1, 200, 1000, 4000, 16000, 100000]}
  - {variants: right-to-left, ops: [ecdsa-verify, schnorr-verify], params: secp256k1, batches: [200]}
