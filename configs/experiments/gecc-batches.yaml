summary: gECC's Table 5, at 2^10 to 2^15 items for each of 132 multiprocessors.
matrices:
  - variants: batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    ops: [base-mul, point-mul]
    params: sm2
batches: [135168, 270336, 540672, 1081344, 2162688, 4325376]
