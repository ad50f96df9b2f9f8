summary: The whole matrix, for `make check-all`. It is far too large to time.
matrices:
  # Bound at run time, a library serves a width: from one limb up, top bit set and not.
  - variants: all
    knobs: all
    ops: &field [add, sub, mul, sqr, inv, wide-mul, wide-sqr]
    params: [3, 0x1fffffffffffffff, 0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff, p192, p224, p256, sm2, secp256k1, bn254, rand256, p384, bls12-381, rand384, p521, rand544]
    bindings: [run]
  - variants: all
    knobs: all
    ops: *field
    params: [3, p224, p256, sm2, bn254, rand256, p521]
    bindings: [compile]
  - variants: all
    knobs: all
    ops: [add, sub, mul, sqr]
    params: [rand1024, rand2048, rand3072, rand4096]
    bindings: [run]
  - variants: all
    knobs: all
    ops: [exp]
    params: [rand256, rand544, rand1024, rand2048, rand4096]
    bindings: [item, run]
