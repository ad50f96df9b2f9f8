summary: ECM's stage 2 and the set-up of its curves, and stage 1 past 1024 bits. Narrower ones are in fold-ecm.
matrices:
  - {variants: "edwards-ecm:field=fold", ops: [ecm-stage2, ecm-curves], params: ecm512}
  - {variants: "edwards-ecm:field=fold", ops: ecm-stage2, params: ecm1024}
  - {variants: "edwards-ecm:field=fold", ops: [ecm, ecm-stage2], params: ecm2048}
  - {variants: "edwards-ecm:field=tensor", ops: [ecm, ecm-stage2], params: ecm4096}
