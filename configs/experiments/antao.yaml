summary: Antão's Tables 6 and 8, and his Figures 7 and 8 over the widths
matrices:
  - variants:
      - "ladder-type1:version=constant"
      - "ladder-type1:version=optimised"
      - "ladder-type2:version=constant,extension=shenoy,per-block=1"
      - "ladder-type2:version=shared,extension=shenoy,per-block=1"
      - "ladder-type2:version=mu-computed,extension=shenoy,per-block=1"
      - "ladder-type2:version=mu-precomputed,extension=shenoy,per-block=1"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=1"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=1"
      - "ladder-type2:version=tuned,extension=shenoy"
      - "jacobian:field=schoolbook,method=binary,scalars=public,inversion=fermat"
    ops: [point-mul]
    params: [p224]
  - variants:
      - "ladder-type2:version=tuned"
      - "ladder-type2:version=optimised,extension=kawamura,per-block=20"
      - "ladder-type2:version=optimised,extension=shenoy,per-block=20"
      - "ladder-opencl:device=gpu,extension=kawamura,per-block=20"
      - "ladder-opencl:device=gpu,extension=shenoy,per-block=20"
      - "ladder-opencl:device=cpu,extension=kawamura,per-block=1"
      - "ladder-opencl:device=cpu,extension=shenoy,per-block=1"
      - "gmp:curves=ladder"
    ops: [point-mul]
    params: [p192, p224, p256, p384, p521]
