title: Wide numbers
text: >-
  Past about 1024 bits one thread's registers no longer hold a product. The fold keeps a number in one
  thread up to 2048 bits, with the help of shared memory, and the other variants spread it over lanes.
  Among those on one pipe, few lanes give the most throughput, since shuffles are overhead, and many
  give the least latency.
exhibits:
  best-by-width:
    table: best
    op: mul
    params: &widths [rand192, rand256, rand384, rand512, rand1024, rand2048, rand3072, rand4096]
    caption: The best variant and lane count for each width.
  latency-by-width:
    figure: lines
    op: mul
    params: *widths
    variant: [sos, dpf, cgbn-style, hybrid, rns, gmp]
    y: latency_s
    caption: >-
      The latency of one product, each variant in its quickest setting. hybrid is set for throughput,
      and gives a number a whole warp only at the greatest widths.
  exp-by-variant:
    figure: bars
    op: exp
    params: rand2048
    binding: item
    caption: >-
      Exponentiation, with a modulus and a full-length exponent for each item. The method "public"
      and CGBN are not constant-time.
  exp-by-width:
    figure: lines
    variant: [hybrid, dpf, gmp, CGBN]
    op: exp
    binding: item
    caption: The same against width, each variant in its fastest setting, constant-time or not.
macros:
  ExpOneK: {op: exp, params: rand1024, binding: item, origin: own}
  ExpTwoK: {op: exp, params: rand2048, binding: item, origin: own}
  ExpFourK: {op: exp, params: rand4096, binding: item, origin: own}
