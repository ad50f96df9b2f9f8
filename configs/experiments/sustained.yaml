summary: Whether the hybrid product keeps its lead over the integer one through ten seconds of load.
sustain: 10
figures: [throughput]
matrices:
  - {variants: [hybrid, sos], ops: mul, params: rand256}
