title: GECCBAL 2008
citation: >-
  "GECCBAL: A GPU-accelerated Elliptic Curve Cryptography Big-number Arithmetic Library".
  Measured on one PC, with its GPUs and its CPU together.
text: >-
  An operation is one curve's stage 1 of ECM, with its table, its gcd and its affine point. Our copy
  of the paper has lost a page and both tables, so only the two figures of its abstract survive. The
  limbs of fp32 and the formulas of the schedules serial and parallel are reconstructions. Unless a
  row says otherwise, the modulus has 280 bits and B1 is 8192.
claims:
  - claim: A GPU runs several times as many curves as GMP-ECM does on all the cores of its machine.
    published: 3.5 times
    of: {variant: ["edwards-ecm:field=fp32,schedule=serial", "edwards-ecm:field=fp32,schedule=parallel"], op: ecm, params: ecm280}
    over: {variant: GMP-ECM, op: ecm, params: ecm280}
    at_least: 2
    otherwise: >-
      The paper's field spends a warp on each product and most of its time on shuffles, and this CPU
      has more cores. The other fields keep the GPU far ahead.
  - claim: Two units with a window run more curves than one unit with the non-adjacent form.
    published: lost with its tables; the counts of products give 1.21 times
    of: {variant: "edwards-ecm:field=fp32,schedule=parallel", op: ecm, params: ecm280}
    over: {variant: "edwards-ecm:field=fp32,schedule=serial", op: ecm, params: ecm280}
    at_least: 1
    otherwise: Both units make every sum, and wait for each other twice in each round of products.
  - claim: The rate of products does not depend on B1, so time grows in proportion to it.
    published: roughly the same rate; here B1 differs 128 times
    of: {variant: "edwards-ecm:field=twin", op: ecm, params: ecm280}
    over: {variant: "edwards-ecm:field=twin", op: ecm, params: ecm280-b1048576}
    at_least: 115
    at_most: 141
    otherwise: The longest launches may have fewer curves, or run at the power limit.
exhibits:
  geccbal-abstract:
    table: published
    published_on: its PC
    caption: The two figures that survive, beside the paper's methods and ours on this machine.
    op: ecm
    params: ecm280
    columns:
      - {title: curves a second, column: ops_per_s}
    rows:
      - {title: GECCBAL, variant: "edwards-ecm:field=fp32,schedule=parallel", published: [604.99 /s]}
      - {title: GMP-ECM on all cores, variant: GMP-ECM, published: [171.42 /s]}
      - {title: our fastest, variant: edwards-ecm, published: [none]}
  ecm-by-field:
    figure: bars
    op: ecm
    params: ecm280
    caption: >-
      Each schedule and each field beneath, with the CPU and the peers. In a row marked "item" each
      curve has its own modulus.
  ecm-at-280-bits:
    table: measurements
    op: ecm
    params: ecm280
    columns: [variant, binding, batch, throughput, 95% interval, latency, end to end, scratch an item, flags]
    caption: The same in figures. Under the binding item, each curve has its own modulus.
  ecm-by-b1:
    figure: lines
    op: ecm
    params: &bounds [ecm280-b1024, ecm280, ecm280-b65536, ecm280-b1048576]
    x: b1
    caption: Curves a second against B1, at 280 bits.
  ecm-memory:
    table: measurements
    variant: "edwards-ecm:field=twin,schedule=extended"
    op: ecm
    params: *bounds
    binding: run
    columns: [params, batch, throughput, scratch an item, flags]
    caption: The memory of a curve does not grow with B1, which follows -b in the name.
  ecm-by-width:
    figure: lines
    op: ecm
    params: [ecm192, ecm280, ecm384, ecm512, ecm1024]
    caption: Curves a second against width, at B1 = 8192.
macros:
  EcmCurves: {op: ecm, params: ecm280, origin: own}
  EcmCurvesPeer: {op: ecm, params: ecm280, origin: peer}
