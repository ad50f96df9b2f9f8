summary: Choices that gECC argues for and does not time alone, each changed by itself.
figures: throughput
matrices:
  - variants:
      # Our gECC; without L2 persistence; and then with an inversion in each thread too.
      - batch-affine:field=sos,field.reduction=sm2,method=binary,fusion=steps,layout=columns,cache=persistent
      - batch-affine:field=sos,field.reduction=sm2,method=binary,fusion=steps,layout=columns
      - batch-affine:field=sos,field.reduction=sm2,method=binary,fusion=steps,layout=columns,inversion=thread
      # Affine against Jacobian points, both with windows, in constant time and on one field.
      - batch-affine:field=special
      - jacobian:field=special
    ops: point-mul
    params: sm2
batches: [2162688]
