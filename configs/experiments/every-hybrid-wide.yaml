summary: The wide designs of the hybrid variant, at each count of lanes or tiles and with each binding.
matrices:
  - variants: &designs ["hybrid:design=paired-lanes", "hybrid:design=fp64", "hybrid:design=tensor"]
    ops: [add, sub, mul, sqr]
    params: rand1024
    bindings: [compile, run]
  - {variants: *designs, knobs: all, ops: exp, params: rand1024, bindings: [item, run]}
  - {variants: ["hybrid:design=paired-lanes"], ops: [mul, sqr, exp], params: [rand576, rand832]}
  - variants: ["hybrid:design=tensor"]
    ops: [add, sub, mul, sqr, exp]
    params: [rand2048, rand3072, rand4096]
  - {variants: ["hybrid:method=public"], ops: exp, params: [rand256, rand1536, rand2048, rand4096]}
