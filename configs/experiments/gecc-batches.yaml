summary: gECC's Table 5 and Figure 11, point multiplication by each step as the batch grows.
figures: throughput
matrices:
  - variants:
      # Our RapidEC+OM, gECC-MO-KF, gECC-MO and gECC.
      - jacobian:field=sos,field.reduction=sm2,method=naf,table=1,scalars=public,inversion=divsteps
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=none,layout=rows
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=rows
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    ops: [base-mul, point-mul]
    params: sm2
    peers: [RapidEC, gECC-baseline, gECC]
# The paper's first three sizes: 2^10 to 2^12 items for each scheduler, of which an H100 has 528.
batches: [540672, 1081344, 2162688]
