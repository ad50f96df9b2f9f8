# From the root of a checkout: limbench bench --experiment examples/designs/rivals.yaml
summary: The designs that hybrid was chosen over, beside the fields that they have to beat.
matrices:
  - variants:
      - examples/designs:design=fp64-reduction
      - examples/designs:design=truncated
      - sos
      - dpf
      - hybrid
    ops: [mul, sqr]
    params: rand256
  - {variants: ["examples/designs:design=karatsuba"], ops: mul, params: rand256}
  - {variants: ["examples/designs:design=karatsuba-sm2", special, hybrid], ops: mul, params: sm2}
  - {variants: ["examples/designs:design=doubled-square", special, hybrid], ops: sqr, params: sm2}
