summary: Products and squares at RSA's widths, beside the peers, for throughput and for latency.
figures: [throughput, latency]
matrices:
  - {variants: hybrid, peers: [CGBN], ops: &both [mul, sqr], params: [rand2048, rand4096, rand8192]}
  - {variants: [hybrid, paired], peers: [sppark], ops: *both, params: rand1024}
  - {variants: [tensor, cios], peers: [CGBN], ops: mul, params: rand1024}
  - {variants: tensor, ops: mul, params: rand2048}
  - {variants: hybrid, peers: [CGBN], ops: mul, params: rand3072}
  - {variants: rns, ops: mul, params: [rand1024, rand2048]}
  - {variants: [dpf, cgbn-style, gmp], ops: mul, params: [rand1024, rand2048, rand4096]}
  # More lanes than the default, which lower the latency.
  - {variants: ["cgbn-style:lanes=16", "dpf:lanes=16"], ops: mul, params: [rand1024, rand2048]}
  - {variants: ["cgbn-style:lanes=32", "dpf:lanes=32"], ops: mul, params: rand4096}
  # The headlines. CGBN reads its modulus at run time, so ours does too.
  - {variants: hybrid, peers: [sppark], ops: mul, params: rand1024, energy: true, figures: &all [throughput, latency, end-to-end]}
  - {variants: hybrid, peers: [CGBN], ops: sqr, params: rand2048, bindings: run, energy: true, figures: *all}
