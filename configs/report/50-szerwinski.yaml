title: Szerwinski and Güneysu 2008
citation: >-
  R. Szerwinski and T. Güneysu, "Exploiting the Power of GPUs for Asymmetric Cryptography".
  Measured on a GeForce 8800 GTS.
text: >-
  The paper gives an exponentiation either one thread, by CIOS, or a thread for each channel of a
  residue number system, and uses the binary method. Its items share an exponent. Ours each have
  their own, so a warp of CIOS multiplies at nearly every bit, where the paper's multiplies at half
  of them. Its RNS shrinks the modulus until the channels fill whole warps, to as little as 981 and
  2003 bits, and leaves the conversions to the host. Ours takes the full 1024 and 2048 bits and times
  the conversions, and its lanes then hold two and three channels of each base.
claims:
  - claim: RNS answers sooner than CIOS.
    published: 48 times, at 1024 bits
    of: {variant: &cios "cios:method=binary", op: exp, params: rand1024, column: latency_s}
    over: {variant: &bs "rns:first=bajard,second=shenoy,method=binary", op: exp, params: rand1024, column: latency_s}
    at_least: 1.02
  - claim: RNS answers sooner than cgbn-style and dpf, which spread a positional number over lanes.
    published: not compared
    of: {variant: [cgbn-style, dpf], op: exp, params: rand1024, column: latency_s}
    over: {variant: rns, op: exp, params: rand1024, column: latency_s}
    at_least: 1.02
  - claim: RNS answers sooner than hybrid on the tensor cores, which also gives a number a warp.
    published: not compared
    of: {variant: "hybrid:design=tensor,method=window", op: exp, params: rand1024, column: latency_s}
    over: {variant: rns, op: exp, params: rand1024, column: latency_s}
    at_least: 1.02
    otherwise: >-
      A base extension takes a step for each channel. A matrix instruction sums 32 products in
      each column at once.
  - claim: CIOS has the higher throughput.
    published: 1.8 times, at 1024 bits
    of: {variant: *cios, op: exp, params: rand1024}
    over: {variant: *bs, op: exp, params: rand1024}
    at_least: 1.02
  - claim: RNS reaches roughly half of that throughput.
    published: 0.54, at 1024 bits
    of: {variant: *bs, op: exp, params: rand1024}
    over: {variant: *cios, op: exp, params: rand1024}
    at_least: 0.35
    at_most: 0.7
    otherwise: >-
      The paper's CIOS had no carry flag and kept its values in global memory. Our RNS also pays for
      two warps' worth of channels where the full width needs 33.
  - claim: The mixed radix extension cannot compete with those of the Chinese remainder theorem.
    published: 2.2 times, at 1024 bits
    of: {variant: *bs, op: exp, params: rand1024}
    over: {variant: &mm "rns:first=mrs,second=mrs,method=binary", op: exp, params: rand1024}
    at_least: 1.02
  - claim: Shenoy's extension is faster than Kawamura's.
    published: 1.03 times, at 1024 bits
    of: {variant: *bs, op: exp, params: rand1024}
    over: {variant: &bk "rns:first=bajard,second=kawamura,method=binary", op: exp, params: rand1024}
    at_least: 1.01
    otherwise: >-
      The paper has one thread sum Kawamura's leading bits. Here a few shuffles do it beside the
      products, while Shenoy's correction must wait for them.
  - claim: Doubling the width costs CIOS about eight times the throughput.
    published: 7.8 times
    of: {variant: *cios, op: exp, params: rand1024}
    over: {variant: *cios, op: exp, params: rand2048}
    at_least: 7
    at_most: 9
    otherwise: At 2048 bits a thread has too few registers, and its operands go through local memory.
  - claim: A point multiplication on P-224 has a higher throughput than a 1024-bit exponentiation.
    published: 1.7 times
    of: {variant: &point "jacobian:field=schoolbook,method=binary,scalars=public,inversion=fermat", op: point-mul, params: p224}
    over: {variant: *cios, op: exp, params: rand1024}
    at_least: 1.02
exhibits:
  szerwinski-table-2:
    table: published
    published_on: 8800 GTS
    op: exp
    caption: >-
      Table 2: the throughput with each pair of base extensions, the first one first. The paper
      allows the last two pairs, and did not measure them.
    columns:
      - {title: 1024 bits, params: rand1024}
      - {title: 2048 bits, params: rand2048}
    rows:
      - {title: "mixed radix, mixed radix", variant: *mm, published: [194 /s, 28 /s]}
      - {title: "Bajard, mixed radix", variant: &bm "rns:first=bajard,second=mrs,method=binary", published: [267 /s, 38 /s]}
      - {title: "Bajard, Kawamura", variant: *bk, published: [408 /s, 55 /s]}
      - {title: "Bajard, Shenoy", variant: *bs, published: [419 /s, 56 /s]}
      - {title: "mixed radix, Kawamura", variant: "rns:first=mrs,second=kawamura,method=binary", published: [none, none]}
      - {title: "mixed radix, Shenoy", variant: "rns:first=mrs,second=shenoy,method=binary", published: [none, none]}
  szerwinski-table-3:
    table: published
    published_on: 8800 GTS
    caption: >-
      Table 3. The paper's point multiplications share one point and end in Jacobian coordinates.
      Ours each have their own, check it, and end in affine ones.
    columns:
      - {title: throughput, column: ops_per_s}
      - {title: minimum latency, column: latency_s}
    rows:
      - {title: "1024 bits, CIOS", variant: *cios, op: exp, params: rand1024, published: [813.0 /s, 6930 ms]}
      - {title: "1024 bits, RNS", variant: *bs, op: exp, params: rand1024, published: [439.8 /s, 144 ms]}
      - {title: "2048 bits, CIOS", variant: *cios, op: exp, params: rand2048, published: [104.3 /s, 55184 ms]}
      - {title: "2048 bits, RNS", variant: *bs, op: exp, params: rand2048, published: [57.9 /s, 849 ms]}
      - {title: P-224, variant: *point, op: point-mul, params: p224, published: [1412.6 /s, 305 ms]}
  szerwinski-figure-1:
    figure: settings
    op: exp
    params: rand1024
    x: batch
    y: seconds
    rows: &extensions
      - {title: "mixed radix twice", variant: *mm}
      - {title: "Bajard, mixed radix", variant: *bm}
      - {title: "Bajard, Kawamura", variant: *bk}
      - {title: "Bajard, Shenoy", variant: *bs}
    caption: >-
      Figure 1, left: the time for a batch at 1024 bits, with each pair of base extensions. No value
      of the published figure survives in our copy.
  szerwinski-figure-1-2048:
    figure: settings
    op: exp
    params: rand2048
    x: batch
    y: seconds
    rows: *extensions
    caption: "Figure 1, right: the same at 2048 bits."
  szerwinski-figure-2:
    figure: settings
    op: [exp, point-mul]
    x: batch
    y: seconds
    rows:
      - {title: "CIOS, 1024 bits", variant: *cios, params: rand1024}
      - {title: "CIOS, 2048 bits", variant: *cios, params: rand2048}
      - {title: "RNS, 1024 bits", variant: *bs, params: rand1024}
      - {title: "RNS, 2048 bits", variant: *bs, params: rand2048}
      - {title: P-224, variant: *point, params: p224}
    caption: >-
      Figure 2. A plateau is the minimum latency, which lasts until every scheduler has a warp. No
      value of the published figure survives in our copy.
  latency-against-throughput:
    figure: trade-off
    op: exp
    params: [rand1024, rand2048]
    origin: own
    caption: >-
      Exponentiation in RNS and in the positional variants, with a point for each setting. The line
      joins those that no other beats in both respects, so a variant wins where it lies on it.
  latency-against-throughput-mul:
    figure: trade-off
    op: mul
    params: [rand256, rand1024]
    origin: own
    caption: The same for one product.
  latency-against-throughput-wide:
    figure: trade-off
    op: mul
    params: [rand2048, rand4096]
    origin: own
    caption: The same for one product of wider numbers.
macros:
  RnsLatency: {variant: rns, op: exp, params: rand1024, column: latency_s}
