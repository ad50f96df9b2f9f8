summary: ECM against width at B1 = 8192, with its set-up and stage 2, and beside the peer at 280 bits.
figures: [throughput]
matrices:
  - {variants: "edwards-ecm:field=twin", peers: [ecmongpu], ops: ecm, params: ecm280, energy: true, figures: [throughput, end-to-end]}
  - {variants: "edwards-ecm:field=fold", ops: [ecm-curves, ecm, ecm-stage2], params: ecm512}
  - {variants: "edwards-ecm:field=sos", ops: ecm, params: [ecm192, ecm512]}
  - {variants: "edwards-ecm:field=fold", ops: ecm, params: [ecm384, ecm1024, ecm2048]}
  - {variants: "edwards-ecm:field=tensor", ops: [ecm, ecm-stage2], params: ecm4096}
