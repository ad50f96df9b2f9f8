summary: Exponentiation with a full-length exponent for each item, with its own modulus or a shared one.
matrices:
  - {variants: all, ops: exp, params: [rand1024, rand2048, rand4096]}
  - {variants: ["gmp:method=powm"], ops: exp, params: [rand1024, rand2048, rand4096]}
  - {variants: [cgbn-style, dpf], ops: exp, params: rand2048, bindings: run}
