title: Antão, Bajard and Sousa 2012
citation: >-
  S. Antão, J.-C. Bajard and L. Sousa, "RNS-Based Elliptic Curve Point Multiplication for Massive
  Parallel Architectures". Measured on a GeForce GTX 285, with 30 multiprocessors, and on a
  four-core Phenom II.
text: >-
  The paper spreads one point multiplication over a thread for each 16-bit channel. It times the
  ladder alone, from residues to residues. Our times also include validation, both conversions, and
  the inversion that gives the affine x and y. Versions S and K are the version optimised, with
  Shenoy's and with Kawamura's extension. Its figures are lost from our copy, so the captions give
  only the values that its text states.
claims:
  - claim: Type II has a lower latency than Type I, whose wider range costs more than it saves.
    published: 6.3 times
    of: {variant: &type1 "ladder-type1:version=constant,extension=shenoy", op: point-mul, params: p224, column: latency_s}
    over: {variant: &constant "ladder-type2:version=constant,extension=shenoy", op: point-mul, params: p224, column: latency_s}
    at_least: 1.02
  - claim: Moving the constants from constant to shared memory changes the latency little.
    published: 1.012 times
    of: {variant: &shared "ladder-type2:version=shared,extension=shenoy", op: point-mul, params: p224, column: latency_s}
    over: {variant: *constant, op: point-mul, params: p224, column: latency_s}
    at_least: 0.95
    at_most: 1.05
    otherwise: The two memories no longer take the same time to read.
  - claim: Looking mu up is faster than computing it in each extension.
    published: 2.7 times
    of: {variant: *shared, op: point-mul, params: p224, column: latency_s}
    over: {variant: &computed "ladder-type2:version=mu-computed,extension=shenoy", op: point-mul, params: p224, column: latency_s}
    at_least: 1.02
  - claim: The table of mu is slower in constant memory, where a warp's reads conflict.
    published: 1.15 times
    of: {variant: &precomputed "ladder-type2:version=mu-precomputed,extension=shenoy", op: point-mul, params: p224, column: latency_s}
    over: {variant: *computed, op: point-mul, params: p224, column: latency_s}
    at_least: 1.02
  - claim: Algorithm 2 reduces a channel faster than the remainder operator does.
    published: 2.9 times
    of: {variant: *computed, op: point-mul, params: p224, column: latency_s}
    over: {variant: &s1 "ladder-type2:version=optimised,extension=shenoy,per-block=1", op: point-mul, params: p224, column: latency_s}
    at_least: 1.02
    otherwise: Today's compiler computes a channel's reciprocal once, and divides by multiplying.
  - claim: Version K has a lower latency than Version S.
    published: 1.14 times
    of: {variant: *s1, op: point-mul, params: p224, column: latency_s}
    over: {variant: &k1 "ladder-type2:version=optimised,extension=kawamura,per-block=1", op: point-mul, params: p224, column: latency_s}
    at_least: 1.02
  - claim: Version K has a higher throughput than Version S.
    published: 1.15 times
    of: {variant: &k "ladder-type2:version=optimised,extension=kawamura", op: point-mul, params: p224}
    over: {variant: &s "ladder-type2:version=optimised,extension=shenoy", op: point-mul, params: p224}
    at_least: 1.02
  - claim: Version K has a tenth of the latency of a thread for each point.
    published: 10 times, on an 8800 GTS
    of: {variant: &one-thread "jacobian:field=schoolbook,method=binary,scalars=public,inversion=fermat", op: point-mul, params: p224, column: latency_s}
    over: {variant: *k1, op: point-mul, params: p224, column: latency_s}
    at_least: 5
    otherwise: >-
      A thread now multiplies whole words, and keeps a point in its registers. Version K still has
      16-bit channels, and nine barriers for each bit.
  - claim: CUDA gives Version K a higher throughput than OpenCL does.
    published: 1.31 times
    of: {variant: *k, op: point-mul, params: p224}
    over: {variant: &opencl-k "ladder-opencl:device=gpu,extension=kawamura", op: point-mul, params: p224}
    at_least: 1.02
  - claim: Version K has a higher throughput than the same ladder in GMP on every core.
    published: 2.6 times
    of: {variant: *k, op: point-mul, params: p224}
    over: {variant: &gmp "gmp:threads=all,curves=ladder", op: point-mul, params: p224}
    at_least: 1.02
  - claim: At 521 bits the base extensions no longer pay, and GMP overtakes the GPU.
    published: up to 1.5 times, against OpenCL
    of: {variant: *gmp, op: point-mul, params: p521}
    over: {variant: *k, op: point-mul, params: p521}
    at_least: 1.02
    otherwise: This GPU has grown by more than the CPU beside it has.
  - claim: On a CPU, GMP has a far higher throughput than RNS.
    published: up to 32 times
    of: {variant: *gmp, op: point-mul, params: p521}
    over: {variant: &cpu-k "ladder-opencl:device=cpu,extension=kawamura", op: point-mul, params: p521}
    at_least: 2
exhibits:
  antao-table-6:
    table: published
    published_on: GTX 285
    caption: Table 6, on P-224. The last three rows are ours.
    op: point-mul
    params: p224
    columns:
      - {title: latency, column: latency_s}
    rows:
      - {title: Type I, variant: *type1, published: [1665.9 ms]}
      - {title: "Type II, constant memory", variant: *constant, published: [263.0 ms]}
      - {title: shared memory, variant: *shared, published: [266.1 ms]}
      - {title: "mu computed, in shared memory", variant: *computed, published: [97.0 ms]}
      - {title: "mu precomputed, in constant memory", variant: *precomputed, published: [111.5 ms]}
      - {title: optimised reduction (Version S), variant: *s1, published: [33.4 ms]}
      - {title: Kawamura's method (Version K), variant: *k1, published: [29.2 ms]}
      - {title: "Type I, optimised", variant: "ladder-type1:version=optimised", published: [none]}
      - {title: "tuned, Shenoy", variant: "ladder-type2:version=tuned,extension=shenoy", published: [none]}
      - {title: "tuned, Kawamura", variant: &tuned "ladder-type2:version=tuned,extension=kawamura", published: [none]}
  antao-table-8:
    table: published
    published_on: published
    caption: >-
      The rows of Table 8 that have a counterpart here, with Version S from the text and GMP from
      Table 9, on P-224. The first was measured on an 8800 GTS, and the next three on the GTX 285.
    op: point-mul
    params: p224
    columns:
      - {title: latency, column: latency_s}
      - {title: throughput, column: ops_per_s}
    rows:
      - {title: Szerwinski and Güneysu, variant: *one-thread, published: [305 ms, 1413 /s]}
      - {title: Version K, variant: *k, published: [29.2 ms, 9827 /s]}
      - {title: Version S, variant: *s, published: [33.4 ms, 8579 /s]}
      - {title: "Version K, OpenCL", variant: *opencl-k, published: [29.2 ms, 7474 /s]}
      - {title: the ladder in GMP, variant: *gmp, published: [1.093 ms, 3703 /s]}
      - {title: tuned, variant: *tuned, published: [none, none]}
  antao-figure-4:
    figure: settings
    op: point-mul
    params: p224
    x: per-block
    y: seconds
    rows:
      - {title: Version K, variant: *k}
      - {title: Version S, variant: *s}
    caption: >-
      Figure 4: the time of one block, on P-224. In the paper Version K leads by 4.2 ms with one
      multiplication, and by 8.8 ms with 20.
  antao-figure-5:
    figure: settings
    op: point-mul
    params: p224
    x: blocks
    y: seconds
    rows:
      - {title: 1 per block, variant: *s1}
      - {title: 4 per block, variant: "ladder-type2:version=optimised,extension=shenoy,per-block=4"}
      - {title: 10 per block, variant: "ladder-type2:version=optimised,extension=shenoy,per-block=10"}
      - {title: 20 per block, variant: "ladder-type2:version=optimised,extension=shenoy,per-block=20"}
    caption: >-
      Figure 5: the time of Version S against the number of blocks. The paper's has a step at 30
      blocks, where each multiprocessor has one.
  antao-figure-6-time:
    figure: settings
    op: point-mul
    params: p224
    x: blocks
    y: seconds
    rows: &k-by-block
      - {title: 1 per block, variant: *k1}
      - {title: 4 per block, variant: "ladder-type2:version=optimised,extension=kawamura,per-block=4"}
      - {title: 10 per block, variant: "ladder-type2:version=optimised,extension=kawamura,per-block=10"}
      - {title: 20 per block, variant: "ladder-type2:version=optimised,extension=kawamura,per-block=20"}
    caption: "Figure 6: the time of Version K. The paper's takes 61.3 ms for 600 multiplications."
  antao-figure-6-throughput:
    figure: settings
    op: point-mul
    params: p224
    x: blocks
    y: ops_per_s
    rows: *k-by-block
    caption: >-
      Figure 6: the throughput of Version K. The paper's reaches 9827 a second, and gains nothing
      from more blocks than multiprocessors.
  antao-figure-7:
    figure: settings
    op: point-mul
    params: &nist [p192, p224, p256, p384, p521]
    x: bits
    y: latency_s
    rows: &by-device
      - {title: "K, OpenCL GPU", variant: "ladder-opencl:device=gpu,extension=kawamura,per-block=20"}
      - {title: "S, OpenCL GPU", variant: "ladder-opencl:device=gpu,extension=shenoy"}
      - {title: "K, OpenCL CPU", variant: "ladder-opencl:device=cpu,extension=kawamura,per-block=1"}
      - {title: "S, OpenCL CPU", variant: "ladder-opencl:device=cpu,extension=shenoy"}
      - {title: "K, CUDA", variant: "ladder-type2:version=optimised,extension=kawamura,per-block=20"}
      - {title: "S, CUDA", variant: "ladder-type2:version=optimised,extension=shenoy,per-block=20"}
      - {title: "tuned, CUDA", variant: *tuned}
      - {title: GMP, variant: *gmp}
    caption: >-
      Figure 7: latency by width, with CUDA added. In the paper Version K takes up to 2.5 times as
      long on the GPU as on the CPU at the small widths, and 1.05 times at the large; on the CPU it
      takes up to 32 times as long as GMP.
  antao-figure-8:
    figure: settings
    op: point-mul
    params: *nist
    x: bits
    y: ops_per_s
    rows: *by-device
    caption: >-
      Figure 8: throughput by width, with CUDA added. In the paper Version K has up to 1.19 times
      the throughput of Version S on the GPU, and 1.02 times on the CPU. The GPU has up to twice
      GMP's at the small widths, and GMP up to 1.5 times the GPU's at the large.
  antao-figure-9:
    figure: settings
    op: point-mul
    x: per-block
    y: ops_per_s
    rows:
      - {title: "P-192, OpenCL GPU", variant: *opencl-k, params: p192}
      - {title: "P-521, OpenCL GPU", variant: *opencl-k, params: p521}
      - {title: "P-192, OpenCL CPU", variant: *cpu-k, params: p192}
      - {title: "P-521, OpenCL CPU", variant: *cpu-k, params: p521}
      - {title: "P-192, CUDA", variant: *k, params: p192}
      - {title: "P-521, CUDA", variant: *k, params: p521}
    caption: >-
      Figure 9: the throughput of Version K for a fixed number of blocks, with CUDA added. In the
      paper it grows on the GPU and is level on the CPU. No value of it survives in our copy.
macros:
  LadderLatency: {variant: *tuned, op: point-mul, params: p224, column: latency_s}
  LadderThroughput: {variant: *tuned, op: point-mul, params: p224}
