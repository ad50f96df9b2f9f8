title: Across GPUs
text: >-
  This section alone draws on every GPU that has stored runs. Its rows come from different runs and
  machines, which also differ in clocks, drivers and compilers, so it gives no ratios.
exhibits:
  across-gpus:
    figure: gpus
    compare: same
    caption: >-
      One kernel on each GPU. For each problem it is the configuration and source that the most GPUs
      have measured; among those a constant-time one if there is one, and then the fastest.
    rows: &problems
      - {title: "mul, 256 bits", op: mul, params: rand256}
      - {title: "sqr, 256 bits", op: sqr, params: rand256}
      - {title: "mul, SM2", op: mul, params: sm2}
      - {title: "sqr, SM2", op: sqr, params: sm2}
      - {title: "mul, 1024 bits", op: mul, params: rand1024}
      - {title: "exp, 2048 bits", op: exp, params: rand2048, binding: item}
      - {title: "point-mul, SM2", op: point-mul, params: sm2}
      - {title: "verify, SM2", op: sm2-verify, params: sm2}
      - {title: "ECM, 280 bits", op: ecm, params: ecm280, binding: run}
  across-gpus-values:
    table: gpus
    compare: same
    caption: The same in figures.
    rows: *problems
  across-gpus-best:
    table: gpus
    compare: best
    caption: >-
      Each GPU's fastest configuration instead, constant-time where any GPU has one. A GPU on which
      fewer were tried may have a faster one still.
    rows: *problems
