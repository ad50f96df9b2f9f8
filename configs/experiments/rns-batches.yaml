summary: Szerwinski's four pairs of base extensions, against the batch size.
matrices:
  - variants:
      - "rns:first=mrs,second=mrs,method=binary"
      - "rns:first=bajard,second=mrs,method=binary"
      - "rns:first=bajard,second=kawamura,method=binary"
      - "rns:first=bajard,second=shenoy,method=binary"
    ops: exp
    params: [rand1024, rand2048]
# A GPU of 132 multiprocessors has 528 schedulers, and an item is a warp.
batches: [1, 128, 528, 1056, 2112]
