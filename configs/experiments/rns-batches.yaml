summary: Szerwinski's four pairs of base extensions, and his point multiplication, against the batch size.
matrices:
  - variants:
      - "rns:first=mrs,second=mrs,method=binary"
      - "rns:first=bajard,second=mrs,method=binary"
      - "rns:first=bajard,second=kawamura,method=binary"
      - "rns:first=bajard,second=shenoy,method=binary"
    ops: exp
    params: [rand1024, rand2048]
  - variants: ["jacobian:field=schoolbook,method=binary,scalars=public,inversion=fermat"]
    ops: point-mul
    params: p224
# A GPU of 132 multiprocessors has 528 schedulers, and an item is a warp.
batches: [1, 128, 528, 1056, 2112]
