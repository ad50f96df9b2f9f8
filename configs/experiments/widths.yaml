summary: Throughput against width, up to the largest curve.
matrices:
  - {variants: all, ops: [mul, sqr], params: [rand192, rand384, rand512]}
