summary: The GPU's half of Antão's Figure 9, at the narrowest and the widest curve
matrices:
  - variants:
      - "ladder-type2:version=optimised,extension=kawamura,per-block=1"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=4"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=20"
      - "ladder-opencl:device=gpu,extension=kawamura,per-block=1"
      - "ladder-opencl:device=gpu,extension=kawamura,per-block=4"
      - "ladder-opencl:device=gpu,extension=kawamura,per-block=20"
    ops: [point-mul]
    params: [p192, p521]
# 132 groups of each size: one for each SM of an H100 or H200.
batches: [132, 528, 2640]
