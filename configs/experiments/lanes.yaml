summary: RSA's widths, and more lanes than the default, for throughput and for latency.
matrices:
  - {variants: all, ops: [mul, sqr], params: [rand1024, rand2048, rand4096]}
  - {variants: [cgbn-style, dpf], ops: mul, params: rand3072}
  - {variants: [cgbn-style, dpf], ops: mul, params: [rand1024, rand2048], bindings: run}
  # More lanes than the default, which may lower the latency.
  - {variants: ["cgbn-style:lanes=2", "dpf:lanes=2"], ops: mul, params: [rand192, rand256, rand384, rand512]}
  - {variants: ["cgbn-style:lanes=4", "dpf:lanes=4"], ops: mul, params: [rand384, rand512, rand1024]}
  - {variants: ["cgbn-style:lanes=8", "dpf:lanes=8"], ops: mul, params: [rand512, rand1024, rand2048]}
  - {variants: ["cgbn-style:lanes=16", "dpf:lanes=16"], ops: mul, params: [rand1024, rand2048, rand4096]}
  - {variants: ["cgbn-style:lanes=32", "dpf:lanes=32"], ops: mul, params: [rand2048, rand3072, rand4096]}
