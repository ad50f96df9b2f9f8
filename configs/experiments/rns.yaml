summary: Szerwinski's Table 2, and RNS beside the positional settings with the least latency
figures: [throughput]
matrices:
  # Every pair of base extensions, at the widths whose channels fill 32 and 64 places.
  - {variants: "rns:method=binary", knobs: all, ops: exp, params: rand960, batches: [16896]}
  - variants: ["rns:second=shenoy,method=binary", "rns:second=kawamura,method=binary"]
    ops: exp
    params: rand1984
    batches: [4224]
  - variants:
      - "rns:first=bajard,second=mrs,method=binary"
      - "rns:first=mrs,second=mrs,method=binary"
      - "rns:first=mrs,second=kawamura,method=binary"
      - "rns:first=mrs,second=shenoy,method=binary"
    ops: exp
    params: rand1984
    batches: [2112]
  # Kawamura's extension needs no extra channel, so the paper gives it a wider modulus.
  - {variants: "rns:second=kawamura,method=binary", ops: exp, params: rand992, batches: [16896]}
  - variants: [rns, cios, "cgbn-style:lanes=8", "cgbn-style:lanes=32", "dpf:lanes=8", "hybrid:design=tensor"]
    ops: exp
    params: rand1024
    bindings: run
    figures: [throughput, latency]
  - variants: [rns, "cgbn-style:lanes=16", "dpf:lanes=16"]
    ops: exp
    params: rand2048
    bindings: run
    figures: [throughput, latency]
