summary: gECC's Table 5 and Figure 11, point multiplication by each step as the batch grows.
figures: throughput
# The paper's first three sizes: 2^10 to 2^12 items for each scheduler, of which an H100 has 528.
batches: [540672, 1081344, 2162688]
matrices:
  - variants:
      # Our RapidEC+OM and our gECC.
      - jacobian:field=sos,field.reduction=sm2,method=naf,table=1,scalars=public,inversion=divsteps
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    ops: [base-mul, point-mul]
    params: sm2
    peers: [RapidEC-256, gECC-baseline, "gECC-step:step=unfused", "gECC-step:step=fused", gECC]
  # Our gECC-MO.
  - variants: batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=rows
    ops: [base-mul, point-mul]
    params: sm2
    batches: [2162688]
