summary: Every method at 256 bits, with its energy. The headline figures, and Zheng's and gECC's.
energy: true
matrices:
  - variants: [sos, madc, schoolbook, cios, gmp]
    ops: [mul, sqr]
    params: [rand256, sm2]
    knobs: all
  - {variants: all, ops: [mul, sqr], params: [rand256]}
  - {variants: [sos, madc, schoolbook], ops: [wide-mul, wide-sqr], params: [rand256]}
  - {variants: [sos], ops: [mul, sqr], params: [bn254]}
  - {variants: [sos, dpf], ops: [mul, sqr], params: [rand256], bindings: [run]}
  - {variants: [sos], ops: [add, sub, inv], params: [rand256]}
  - variants: ["dpf:lanes=1,split=offset", "cgbn-style:lanes=1", "cgbn-style:lanes=2", "cgbn-style:lanes=4"]
    ops: [mul]
    params: [rand256]
