summary: ECM stage 1 at 280 bits and B1 = 8192, by each schedule and on each field
figures: [throughput]
matrices:
  # The paper's two schedules. 2112 curves are 16 for each of 132 SMs, which fills them.
  - variants: ["edwards-ecm:field=fp32,schedule=serial", "edwards-ecm:field=fp32,schedule=parallel"]
    ops: ecm
    params: ecm280
    batches: [2112]
  - variants:
      - "edwards-ecm:field=twin"
      - "edwards-ecm:field=dpf"
      - "edwards-ecm:field=cgbn-style"
      - "edwards-ecm:field=cios"
      - "edwards-ecm:field=madc"
      - "edwards-ecm:field=schoolbook"
      - "edwards-ecm:field=rns"
      - "edwards-ecm:field=fp32"
      - "edwards-ecm:field=sos"
      - "edwards-ecm:field=sos,schedule=serial"
      - "edwards-ecm:field=sos,schedule=parallel"
    ops: ecm
    params: ecm280
  - {variants: "edwards-ecm:field=sos", ops: ecm, params: ecm280, bindings: item}
  - {variants: gmp, ops: ecm, params: ecm280, peers: [GMP-ECM]}
  # The first row of the paper's Table 1 is scaled from Szerwinski's point multiplication.
  - variants: "jacobian:field=schoolbook,method=binary,scalars=secret,inversion=divsteps"
    ops: point-mul
    params: p224
    batches: [270336]
