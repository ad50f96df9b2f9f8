title: Why
text: >-
  A speed follows from the instructions of one operation and from the rates of the pipes that they
  occupy. The prediction adds how the pipes hinder each other, from mixes that were measured apart
  from any variant.
exhibits:
  pipe-occupancy:
    figure: occupancy
    op: mul
    params: rand256
    origin: own
    caption: >-
      How busy each pipe is. The busiest one limits, and the grey bar up to it is the share of the
      ceiling. The register reads are an estimate, which only the prediction uses, and which
      can pass 100%.
  pipe-occupancy-sm2:
    figure: occupancy
    op: mul
    params: sm2
    origin: own
    caption: The same modulo the SM2 prime.
  instruction-mix:
    figure: mix
    experiment: instructions
    op: mul
    params: rand256
    caption: >-
      The instructions of one product, for the whole number. IMAD.WIDE includes IMAD.HI. The longest
      kernels have a panel and a scale of their own. The tables have squares and SM2 too.
  pipe-rates:
    table: pipes
    caption: Each instruction alone, and each mix. A group counts once for each thread.
  sass-mul:
    table: counts
    experiment: instructions
    op: mul
    params: rand256
    caption: One product modulo rand256.
  sass-sqr:
    table: counts
    experiment: instructions
    op: sqr
    params: rand256
    caption: One square modulo rand256.
  sass-mul-sm2:
    table: counts
    experiment: instructions
    op: mul
    params: sm2
    caption: One product modulo the SM2 prime.
  sass-sqr-sm2:
    table: counts
    experiment: instructions
    op: sqr
    params: sm2
    caption: One square modulo the SM2 prime.
  sass-generations:
    table: counts
    experiment: generations
    caption: The generic sos product, on each generation.
  counters:
    table: counters
    caption: >-
      Nsight Compute's counters, and its executed count beside the static one. The two executed
      counts differ where a second, short chain was counted and subtracted. The L2 hit rate of a
      kernel with next to no traffic is noise.
  measurements:
    table: measurements
    caption: Every measured cell, with its ceiling and its predicted speed.
