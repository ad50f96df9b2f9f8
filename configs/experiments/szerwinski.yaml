summary: Szerwinski's exponentiation, one to a thread by the binary method, against the batch size.
matrices:
  - {variants: ["cios:method=binary"], ops: exp, params: [rand1024, rand2048], bindings: run}
batches: [1, 128, 4224, 16896, 33792, 67584]
