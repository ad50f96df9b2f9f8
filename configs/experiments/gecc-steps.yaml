summary: The partial steps of gECC's Figure 11, and its other two choices.
matrices:
  # gECC-MO-KF and gECC-MO
  - variants:
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=none,layout=rows
      - batch-affine:field=sos,field.reduction=sm2,method=binary,table=1,fusion=steps,layout=rows
    ops: [base-mul, point-mul]
    params: sm2
  # Without L2 persistence, and then with an inversion in each thread too.
  - variants:
      - batch-affine:field=sos,field.reduction=sm2,method=binary,fusion=steps,layout=columns
      - batch-affine:field=sos,field.reduction=sm2,method=binary,fusion=steps,layout=columns,inversion=thread
    ops: point-mul
    params: sm2
batches: [1081344]
