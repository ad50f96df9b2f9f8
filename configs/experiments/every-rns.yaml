summary: Every pair of base extensions at every kind of width, and the OpenCL ladder on every curve.
matrices:
  - variants: [rns]
    knobs: all
    ops: [add, sub, mul, sqr, inv]
    params: [3, p192, p224, rand256, p521]
  - {variants: [rns], knobs: all, ops: [mul, sub], params: [rand1024, rand2048]}
  - {variants: [rns], knobs: all, ops: exp, params: [rand256, rand1024]}
  - {variants: [rns], ops: [mul, exp], params: [rand3072, rand4096]}
  - variants: ["rns:lanes=1", "rns:lanes=4", "rns:lanes=32", "rns:degree=5"]
    ops: [mul, sub]
    params: rand256
  - variants: [ladder-opencl]
    knobs: all
    ops: [point-mul, base-mul, ecdh]
    params: [p192, p224, p256, sm2, p384, p521]
