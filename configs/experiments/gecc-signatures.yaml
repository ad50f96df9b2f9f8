summary: gECC's Table 4 and Figures 9 and 10, each step from RapidEC to gECC in signing and verifying.
figures: throughput
matrices:
  - variants:
      # Our RapidEC, RapidEC+OM, RapidEC+OM+BI and gECC.
      - &rapid jacobian:field=cgbn-style,field.lanes=4,method=naf,table=1,scalars=public,inversion=divsteps
      - &om jacobian:field=sos,field.reduction=sm2,method=naf,table=1,scalars=public,inversion=divsteps
      - jacobian:field=sos,field.reduction=sm2,table=1,scalars=public,inversion=shared
      - &gecc batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    ops: sm2-sign
    params: sm2
    batches: [2162688]
    peers: [RapidEC-256, gECC-baseline, "gECC-step:step=bi", gECC]
  - variants:
      # The same, with RapidEC+OM+BF as the third.
      - *rapid
      - *om
      - batch-affine:field=sos,field.reduction=sm2,method=naf,table=1,fusion=steps,layout=columns,cache=persistent
      - *gecc
    ops: sm2-verify
    params: sm2
    batches: [1081344]
    peers: [RapidEC-256, gECC-baseline, "gECC-step:step=bf", gECC]
