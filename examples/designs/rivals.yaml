# From the root of a checkout: limbench bench --experiment examples/designs/rivals.yaml
summary: The designs that hybrid was chosen over, beside the fields that they have to beat.
figures: [throughput]
matrices:
  - variants:
      - examples/designs:design=fp64-reduction
      - examples/designs:design=truncated
      - examples/designs:design=karatsuba
      - sos
      - dpf
      - hybrid
    ops: mul
    params: rand256
  - {variants: ["examples/designs:design=karatsuba-sm2", special], ops: mul, params: sm2}
  - {variants: ["examples/designs:design=doubled-square", special], ops: sqr, params: sm2}
