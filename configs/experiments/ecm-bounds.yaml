summary: ECM stage 1 against B1, from 2^10 to 2^16, with one batch for all bounds
figures: [throughput]
matrices:
  - variants: "edwards-ecm:field=fp32,schedule=serial"
    ops: ecm
    params: &bounds [ecm280-b1024, ecm280, ecm280-b65536]
    batches: [2112]
  - {variants: "edwards-ecm:field=twin", ops: ecm, params: *bounds, batches: [33792]}
