summary: Throughput against width, at the sizes of curves.
matrices:
  - {variants: all, ops: [mul, sqr], params: [rand192, rand384, rand512]}
