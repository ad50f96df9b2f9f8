summary: Points, signatures and ECM on the hybrid field, each beside the field that leads without it.
matrices:
  - {variants: &shaped ["jacobian:field=hybrid", "jacobian:field=special"], ops: point-mul, params: [sm2, p256, secp256k1]}
  - {variants: *shaped, ops: [base-mul, sm2-sign], params: sm2}
  - {variants: &tabled ["jacobian:field=hybrid,table=16", "jacobian:field=special,table=16"], ops: sm2-verify, params: sm2}
  - {variants: *tabled, ops: ecdsa-verify, params: [p256, secp256k1]}
  - {variants: ["jacobian:field=hybrid,scalars=public,table=17"], ops: base-mul, params: secp256k1}
  - {variants: &paired ["jacobian:field=hybrid", "jacobian:field=sos"], ops: point-mul, params: [p192, p224, p384, p521]}
  - {variants: *paired, ops: [ecdsa-sign, ecdsa-verify], params: p384}
  - {variants: ["edwards-ecm:field=hybrid", "edwards-ecm:field=twin"], ops: ecm, params: ecm280}
