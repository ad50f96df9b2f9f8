summary: The batched steps of gECC's Table 4 and Figures 9 to 11, and its other two choices.
matrices:
  # gECC
  - variants: batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=columns,cache=persistent
    ops: [sm2-sign, sm2-verify]
    params: sm2
  # RapidEC+OM+BF
  - variants: batch-affine:field=sos,field.reduction=sm2,method=naf,table=1,fusion=steps,layout=columns,cache=persistent
    ops: sm2-verify
    params: sm2
  # gECC-MO-KF and gECC-MO
  - variants:
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=none,layout=rows
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=rows
    ops: [base-mul, point-mul]
    params: sm2
  # Without L2 persistence, and then with an inversion in each thread too.
  - variants:
      - batch-affine:field=sos,field.reduction=sm2,table=1,fusion=steps,layout=columns
      - batch-affine:field=sos,field.reduction=sm2,table=1,fusion=steps,layout=columns,inversion=thread
    ops: base-mul
    params: sm2
batches: [2162688]
