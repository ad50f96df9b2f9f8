title: Zheng et al. 2014
citation: >-
  F. Zheng, W. Pan, J. Lin, J. Jing and Y. Zhao, "Exploiting the Potential of GPUs for Modular
  Multiplication in ECC". Measured on a GeForce GTX Titan.
text: >-
  The paper orders a product so that multiply-adds carry for themselves, and nearly all separate
  additions vanish. Here the traditional algorithm is schoolbook and the proposed one is madc. The
  paper gives neither its SM2 reduction nor its traditional square, so those are ours.
claims:
  - claim: The proposed modular multiplication is faster than the traditional one.
    published: 1.17 times
    of: {variant: "madc:reduction=solinas", op: mul, params: sm2}
    over: {variant: "schoolbook:reduction=solinas", op: mul, params: sm2}
    at_least: 1.02
    otherwise: &unfused >-
      The Titan had a multiply-add with carry for each half of a product. Today's multiplier has
      one for the whole product, which rows of low halves and rows of high halves cannot use: each
      half becomes a multiplication and a separate addition.
  - claim: The proposed modular squaring is faster than the traditional one.
    published: 1.16 times
    of: {variant: "madc:reduction=solinas", op: sqr, params: sm2}
    over: {variant: "schoolbook:reduction=solinas", op: sqr, params: sm2}
    at_least: 1.02
    otherwise: *unfused
  - claim: Without a reduction the two products are equally fast, because their additions are hidden.
    published: 1.005 times
    of: {variant: madc, op: wide-mul, params: rand256}
    over: {variant: schoolbook, op: wide-mul, params: rand256}
    at_least: 0.95
    at_most: 1.05
    otherwise: *unfused
  - claim: The proposed modular multiplication runs at the hardware's limit.
    published: 96.5%
    of: {variant: "madc:reduction=solinas", op: mul, params: sm2, column: share_of_ceiling}
    at_least: 0.9
    otherwise: There are now more additions than the multiplications can hide.
  - claim: Up to 128 additions are nearly free beside 128 multiplications.
    published: a slight change
    of: {mix: 64 IMAD + 64 IMAD.HI + 128 IADD3}
    over: {mix: 64 IMAD + 64 IMAD.HI}
    at_least: 0.9
    otherwise: The two pipes share the register file.
exhibits:
  zheng-table-1:
    table: published
    published_on: GTX Titan
    caption: >-
      Table 1. The paper's latency is that of one of 14,336 threads at work together; ours is that
      of one item alone.
    columns:
      - {title: throughput, column: ops_per_s}
      - {title: latency, column: latency_s}
    rows:
      - {title: "product, traditional", variant: schoolbook, op: wide-mul, params: rand256, published: [3.3939 G/s, 4.2241 µs]}
      - {title: "product, proposed", variant: madc, op: wide-mul, params: rand256, published: [3.4121 G/s, 4.2015 µs]}
      - {title: "modular product, traditional", variant: "schoolbook:reduction=solinas", op: mul, params: sm2, published: [2.8853 G/s, 4.9687 µs]}
      - {title: "modular product, proposed", variant: "madc:reduction=solinas", op: mul, params: sm2, published: [3.3837 G/s, 4.2368 µs]}
      - {title: "square, traditional", variant: schoolbook, op: wide-sqr, params: rand256, published: [5.6436 G/s, 2.5402 µs]}
      - {title: "square, proposed", variant: madc, op: wide-sqr, params: rand256, published: [6.0011 G/s, 2.3889 µs]}
      - {title: "modular square, traditional", variant: "schoolbook:reduction=solinas", op: sqr, params: sm2, published: [5.1661 G/s, 2.7750 µs]}
      - {title: "modular square, proposed", variant: "madc:reduction=solinas", op: sqr, params: sm2, published: [5.9928 G/s, 2.3922 µs]}
  zheng-table-2:
    table: published
    published_on: GTX Titan
    caption: >-
      The paper's own column of Table 2. It says of its point multiplication only that it is simple
      and takes one thread, so ours is mixed double-and-add with Fermat's inversion.
    columns:
      - {title: throughput, column: ops_per_s}
    rows:
      - {title: modular product, variant: "madc:reduction=solinas", op: mul, params: sm2, published: [3.3837 G/s]}
      - {title: modular square, variant: "madc:reduction=solinas", op: sqr, params: sm2, published: [5.9928 G/s]}
      - {title: point multiplication, variant: "jacobian:field=madc,method=binary", op: point-mul, params: sm2, published: [391.595 k/s]}
  zheng-figure-3:
    figure: additions
    mix: [64 IMAD + 64 IMAD.HI, 64 IMAD.WIDE]
    labels: {64 IMAD + 64 IMAD.HI: IMAD and IMAD.HI, 64 IMAD.WIDE: IMAD.WIDE}
    caption: >-
      Figure 3: the multiplications of a 256-bit product with ever more additions, as 128 halves
      and as 64 wide ones. No value of the published figure survives in our copy; its text puts
      the knee at 128 additions.
  zheng-instructions:
    table: counts
    experiment: instructions
    op: [wide-mul, wide-sqr]
    caption: What the two products and squares compile to.
