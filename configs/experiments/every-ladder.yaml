summary: Every version of both ladders, and the fast ones on every curve that they cover
matrices:
  - variants: [ladder-type1, ladder-type2]
    ops: [point-mul, base-mul, ecdh]
    params: [p256]
    knobs: all
  - variants: ["ladder-type2:version=tuned", "ladder-type2:version=optimised"]
    ops: [point-mul, base-mul, ecdh]
    params: [p192, p224, sm2, p384, p521]
    knobs: all
  - variants: [ladder-type1]
    ops: [point-mul, base-mul, ecdh]
    params: [p192, p224, sm2]
  # The bases are larger for a modulus that is bound at run time and does not fill its words.
  - variants: [ladder-type2, "ladder-type2:version=optimised,per-block=20"]
    ops: [point-mul, base-mul, ecdh]
    params: [p521]
    bindings: [run]
