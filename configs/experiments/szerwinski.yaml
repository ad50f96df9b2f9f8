summary: Szerwinski's exponentiation and point multiplication, one to a thread by the binary method, against the batch size.
matrices:
  - {variants: ["cios:method=binary"], ops: exp, params: [rand1024, rand2048], bindings: run}
  - {variants: ["jacobian:field=schoolbook,method=binary,scalars=public,inversion=fermat"], ops: point-mul, params: p224}
batches: [1, 128, 4224, 16896, 33792, 67584]
