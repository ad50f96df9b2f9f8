summary: The Jacobian steps of gECC's Tables 4 and 5 and Figures 9 to 11. They need no large batch.
matrices:
  - variants:
      # RapidEC
      - jacobian:field=cgbn-style,field.lanes=4,method=naf,table=1,scalars=public,inversion=divsteps
      # RapidEC+OM
      - jacobian:field=sos,field.reduction=sm2,method=naf,table=1,scalars=public,inversion=divsteps
    ops: [base-mul, point-mul, sm2-sign, sm2-verify]
    params: sm2
  # RapidEC+OM+BI
  - variants: jacobian:field=sos,field.reduction=sm2,table=1,scalars=public,inversion=shared
    ops: sm2-sign
    params: sm2
batches: [270336]
