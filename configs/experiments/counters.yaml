summary: Nsight Compute's counters of ten kernels, one or two of each kind.
profile: true
figures: throughput
matrices:
  - {variants: [hybrid, sos, dpf], ops: mul, params: rand256}
  - {variants: hybrid, ops: sqr, params: rand256}
  - {variants: hybrid, ops: mul, params: [sm2, rand2048, rand4096]}
  - {variants: hybrid, ops: exp, params: rand2048, bindings: item}
  - {variants: "jacobian:field=hybrid", ops: point-mul, params: sm2}
  - {variants: "batch-affine:field=special", ops: sm2-sign, params: sm2}
