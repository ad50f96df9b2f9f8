summary: GMP on curves and in ECM, on every core, with the ladder that Antão sets against it.
matrices:
  - {variants: "gmp:curves=window", ops: [point-mul, base-mul], params: sm2}
  - {variants: gmp, ops: [sm2-sign, sm2-verify], params: sm2}
  - {variants: "gmp:curves=ladder", ops: point-mul, params: [p192, p224, p256, p384, p521]}
  - {variants: gmp, ops: ecm, params: ecm280}
  - variants: "ladder-type2:version=optimised,extension=kawamura,per-block=20"
    ops: point-mul
    params: [p224, p521]
