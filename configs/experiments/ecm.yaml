summary: ECM stage 1 at 280 bits and B1 = 8192, by each schedule and on each field.
matrices:
  - variants:
      - "edwards-ecm:field=twin"
      - "edwards-ecm:field=sos"
      - "edwards-ecm:field=dpf"
      - "edwards-ecm:field=cgbn-style"
      - "edwards-ecm:field=cios"
      - "edwards-ecm:field=madc"
      - "edwards-ecm:field=schoolbook"
      - "edwards-ecm:field=rns"
      - "edwards-ecm:field=fp32"
      - "edwards-ecm:field=sos,schedule=serial"
      - "edwards-ecm:field=sos,schedule=parallel"
      - "edwards-ecm:field=fp32,schedule=serial"
      - "edwards-ecm:field=fp32,schedule=parallel"
      - gmp
    ops: [ecm]
    params: [ecm280]
  - {variants: ["edwards-ecm:field=sos"], ops: [ecm], params: [ecm280], bindings: [item]}
