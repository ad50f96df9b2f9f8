summary: One kernel for each problem of the figure across GPUs. Run it on any new GPU.
figures: [throughput]
matrices:
  - {variants: [dpf], ops: [mul, sqr], params: rand256}
  - {variants: [sos], ops: [mul, sqr], params: [rand256, sm2]}
  - {variants: [cgbn-style], ops: mul, params: rand1024}
  - {variants: [dpf], ops: exp, params: rand2048}
  - {variants: ["jacobian:field=special"], ops: point-mul, params: sm2}
  - {variants: ["jacobian:field=special,table=16"], ops: sm2-verify, params: sm2}
  - {variants: ["edwards-ecm:field=twin"], ops: ecm, params: ecm280}
