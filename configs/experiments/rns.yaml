summary: RNS exponentiation with each pair of base extensions, beside the quickest positional settings.
matrices:
  # Szerwinski's Tables 1 and 2, by his binary method.
  - {variants: ["rns:method=binary"], knobs: all, ops: exp, params: [rand1024, rand2048]}
  - {variants: [rns], ops: exp, params: [rand1024, rand2048]}
  - {variants: ["rns:second=kawamura"], ops: exp, params: rand1024}
  - variants: [cios, "cgbn-style:lanes=8", "cgbn-style:lanes=32", "dpf:lanes=8"]
    ops: exp
    params: rand1024
    bindings: run
  - {variants: ["cgbn-style:lanes=16", "dpf:lanes=16"], ops: exp, params: rand2048, bindings: run}
