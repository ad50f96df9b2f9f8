summary: Products and squares by the hybrid variant beyond the sizes of curves, and by each of its other designs.
matrices:
  - {variants: [hybrid], ops: sqr, params: [rand192, rand512]}
  - {variants: [hybrid], ops: [mul, sqr], params: [rand1024, rand2048, rand3072, rand4096]}
  - {variants: ["hybrid:design=fp64", "hybrid:design=tensor"], ops: [mul, sqr], params: rand1024}
  - {variants: ["hybrid:design=integer"], ops: [mul, sqr], params: rand256}
