summary: The fields that were made for something other than throughput on any modulus.
matrices:
  - {variants: [special], ops: [mul, sqr], params: [sm2, p256, secp256k1]}
  - {variants: [rns, fp32], ops: mul, params: rand256}
  - {variants: [rns], ops: mul, params: [rand1024, rand2048]}
  - {variants: [twin], ops: [mul, sqr], params: rand256}
