summary: ECM stage 1 against B1, from 2^10 to 2^20. The experiment ecm has 2^13.
matrices:
  - variants: ["edwards-ecm:field=twin"]
    ops: [ecm]
    params: [ecm280-b1024, ecm280-b65536, ecm280-b1048576]
