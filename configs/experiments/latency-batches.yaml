summary: Recovering keys with four warps to a signature and with one thread, from 1 to 100,000.
matrices:
  - {variants: [right-to-left, jacobian], ops: ecdsa-recover, params: secp256k1}
batches: [1, 1000, 4000, 16000, 100000]
