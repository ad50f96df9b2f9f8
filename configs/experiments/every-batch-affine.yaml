summary: Every value of every knob of batch-affine, on each kind of curve and of field
matrices:
  - variants: batch-affine
    ops: [point-add, point-mul, base-mul, ecdh, ecdsa-sign, ecdsa-verify, sm2-sign, sm2-verify]
    params: [p192, p224, p256, sm2, secp256k1, p384, p521]
  - variants: batch-affine
    ops: &engine [point-add, point-mul, base-mul]
    params: [sm2]
    knobs: all
  - variants:
      - batch-affine:window=2,table=2
      - batch-affine:window=3,table=6,fusion=steps,layout=rows
      - batch-affine:window=6,table=11,scalars=public,fusion=none
      - batch-affine:method=binary,table=1,fusion=sweeps
      - batch-affine:field=cgbn-style,field.lanes=4,table=4
      - batch-affine:field=dpf,table=6
    ops: *engine
    params: [p192]
    bindings: [run]
