summary: Every schedule of ECM on every kind of field, and the fields that came with it. To check only.
matrices:
  - variants: [fp32, twin]
    ops: [add, sub, mul, sqr, inv]
    params: [3, 0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff]
    bindings: [run]
  - {variants: [fp32, twin], ops: [mul, sqr], params: [ecm64, ecm128, p224], bindings: [run]}
  - {variants: [fp32, twin], ops: [mul, sqr], params: [ecm280], bindings: [compile]}
  - variants:
      - "edwards-ecm:field=sos,schedule=extended"
      - "edwards-ecm:field=sos,schedule=serial"
      - "edwards-ecm:field=sos,schedule=parallel"
      - "edwards-ecm:field=twin,schedule=extended"
      - "edwards-ecm:field=fp32,schedule=extended"
      - "edwards-ecm:field=fp32,schedule=serial"
      - "edwards-ecm:field=fp32,schedule=parallel"
      - gmp
    ops: [ecm]
    params: [ecm280]
    bindings: [run, item]
  - variants:
      - "edwards-ecm:field=dpf"
      - "edwards-ecm:field=dpf,field.lanes=2,schedule=parallel"
      - "edwards-ecm:field=cgbn-style,field.lanes=4,schedule=serial"
      - "edwards-ecm:field=madc"
      - "edwards-ecm:field=schoolbook"
      - "edwards-ecm:field=rns"
    ops: [ecm]
    params: [ecm280]
  - variants: [edwards-ecm, gmp]
    ops: [ecm]
    params: [3, ecm1024]
    bindings: [run, item]
  - variants: [edwards-ecm, gmp]
    ops: [ecm-stage2, ecm-curves]
    params: [3, ecm192, ecm280, ecm1024]
    bindings: [run, item]
  - variants: [edwards-ecm, "edwards-ecm:field=cgbn-style", gmp]
    ops: [ecm, ecm-stage2, ecm-curves]
    params: [ecm1056, ecm2048, ecm4096]
    bindings: [run, item]
