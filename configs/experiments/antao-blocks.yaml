summary: Antão's Figures 4 to 6, over the number of blocks and the multiplications in each
# One block; 132, which is one for each SM of an H100 or H200; one more; and two and four for each.
figures: [throughput]
matrices:
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=1"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=1"
    ops: point-mul
    params: p224
    batches: [1, 132, 133, 264, 528]
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=4"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=4"
    ops: point-mul
    params: p224
    batches: [4, 528, 532, 1056, 2112]
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=10"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=10"
    ops: point-mul
    params: p224
    batches: [10, 1320, 1330, 2640, 5280]
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=20"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=20"
    ops: point-mul
    params: p224
    batches: [20, 2640, 2660, 5280, 10560]
