summary: Powers with a full-length exponent for each item, and a modulus for each or one for all.
figures: [throughput]
matrices:
  # A modulus for each item. hybrid stands for tensor.
  - {variants: all, except: [rns, tensor], peers: [CGBN], ops: exp, params: rand2048, bindings: item}
  - {variants: [hybrid, dpf, gmp], peers: [CGBN], ops: exp, params: [rand1024, rand4096]}
  - {variants: "hybrid:method=public", ops: exp, params: [rand2048, rand4096]}
  - {variants: ["hybrid:design=fp64", "hybrid:design=tensor"], ops: exp, params: rand1024, figures: [throughput, latency]}
  # One modulus.
  - {variants: [hybrid, paired], peers: [CGBN], ops: exp, params: rand1024, bindings: run}
  - {variants: tensor, ops: exp, params: rand2048, bindings: run, figures: [throughput, latency]}
  - {variants: hybrid, peers: [CGBN], ops: exp, params: rand8192, bindings: run}
  # The headlines.
  - {variants: hybrid, peers: [CGBN], ops: exp, params: rand2048, bindings: run, energy: true, figures: &all [throughput, latency, end-to-end]}
  - {variants: hybrid, peers: [CGBN], ops: exp, params: rand4096, bindings: item, energy: true, figures: *all}
