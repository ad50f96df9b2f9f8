summary: Throughput and latency against width, from 192 to 4096 bits, and against the number of lanes.
matrices:
  - variants: all
    ops: [mul, sqr]
    params: [rand192, rand384, rand512, rand1024, rand2048, rand4096]
  # From one word in a lane to as many as its registers hold.
  - {variants: ["cgbn-style:lanes=1", "dpf:lanes=1"], ops: mul, params: [rand192, rand256, rand384, rand512, rand1024]}
  - {variants: ["cgbn-style:lanes=2", "dpf:lanes=2"], ops: mul, params: [rand192, rand256, rand384, rand512, rand1024, rand2048]}
  - {variants: ["cgbn-style:lanes=4", "dpf:lanes=4"], ops: mul, params: [rand192, rand256, rand384, rand512, rand1024, rand2048, rand4096]}
  - {variants: ["cgbn-style:lanes=8", "dpf:lanes=8"], ops: mul, params: [rand256, rand512, rand1024, rand2048, rand4096]}
  - {variants: ["cgbn-style:lanes=16", "dpf:lanes=16"], ops: mul, params: [rand1024, rand2048, rand4096]}
  - {variants: ["cgbn-style:lanes=32", "dpf:lanes=32"], ops: mul, params: [rand1024, rand2048, rand4096]}
