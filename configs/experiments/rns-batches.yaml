summary: Szerwinski's Figure 1, the four pairs of base extensions against the batch size
# An item is a warp, and 132 SMs have 528 schedulers. The batches lie on both sides of each step.
figures: [throughput]
matrices:
  - variants: &pairs
      - "rns:first=mrs,second=mrs,method=binary"
      - "rns:first=bajard,second=mrs,method=binary"
      - "rns:first=bajard,second=kawamura,method=binary"
      - "rns:first=bajard,second=shenoy,method=binary"
    ops: exp
    params: rand960
    batches: [132, 528, 660, 1056, 1188, 1584]
  - {variants: *pairs, ops: exp, params: rand1984, batches: [132, 528, 660, 1056]}
