summary: Antão's Figures 4 to 6, over the number of blocks and the multiplications in each
matrices:
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=1"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=4"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=10"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=20"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=1"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=4"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=10"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=20"
    ops: [point-mul]
    params: [p224]
# One block of each size; then 132 of each size, which is one for each SM of an H100 or H200; a
# block more; and on by doubling.
batches: [1, 4, 10, 20, 132, 528, 1320, 2640, 2660, 5280, 10560]
