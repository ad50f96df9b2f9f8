title: Szerwinski and Güneysu 2008
citation: >-
  R. Szerwinski and T. Güneysu, "Exploiting the Power of GPUs for Asymmetric Cryptography".
  Measured on a GeForce 8800 GTS.
text: >-
  The paper gives each thread one exponentiation, by CIOS and the binary method. Its items share
  an exponent. Ours each have their own, so a warp multiplies at nearly every bit, where the paper's
  multiplies at half of them. Its RNS and curve results are not reproduced.
claims:
  - claim: Doubling the width costs CIOS about eight times the throughput.
    published: 7.8 times
    of: {variant: "cios:method=binary", op: exp, params: rand1024}
    over: {variant: "cios:method=binary", op: exp, params: rand2048}
    at_least: 7
    at_most: 9
    otherwise: At 2048 bits a thread has too few registers, and its operands go through local memory.
  - claim: One thread for each exponentiation has a high latency, which spreading it over threads removes.
    published: 48 times the latency of RNS, at 1024 bits
    of: {variant: "cios:method=binary", op: exp, params: rand1024, column: latency_s}
    over: {variant: cgbn-style, op: exp, params: rand1024, column: latency_s}
    at_least: 1.02
exhibits:
  szerwinski-table-3:
    table: published
    published_on: 8800 GTS
    caption: The CIOS rows of Table 3.
    columns:
      - {title: throughput, column: ops_per_s}
      - {title: minimum latency, column: latency_s}
    rows:
      - {title: 1024 bits, variant: "cios:method=binary", op: exp, params: rand1024, published: [813.0 /s, 6930 ms]}
      - {title: 2048 bits, variant: "cios:method=binary", op: exp, params: rand2048, published: [104.3 /s, 55184 ms]}
  szerwinski-figure-2:
    figure: lines
    variant: "cios:method=binary"
    op: exp
    x: batch
    y: seconds
    caption: >-
      The CIOS curves of Figure 2. The plateau is the minimum latency, which lasts until every
      scheduler has a warp. No value of the published figure survives in our copy.
