title: Zheng et al. 2014
citation: >-
  F. Zheng, W. Pan, J. Lin, J. Jing and Y. Zhao, "Exploiting the Potential of GPUs for Modular
  Multiplication in ECC". Measured on a GeForce GTX Titan.
text: >-
  The paper orders a product so that multiply-add instructions pass the carries on themselves, and
  nearly all separate additions vanish. Here its traditional algorithm is schoolbook and its
  proposed one is madc. Both are our code, as the paper published none. It gives neither its SM2
  reduction nor its traditional square, so those are our design too.
claims:
  - claim: The proposed 256-bit product needs only 7 additions. We allow 2 more for the timing loop.
    published: "7"
    run: zheng
    of: {variant: madc, op: wide-mul, opcode: IADD3}
    at_most: 9
    otherwise: &unfused >-
      The Titan had a multiply-add with carry for each half of a product. Today's multiplier has
      one only for the whole product, IMAD.WIDE. A row of low halves or of high halves cannot use
      it, so each half becomes a multiplication and a separate addition.
  - claim: The proposed modular multiplication is faster than the traditional one.
    published: 1.17 times
    run: zheng
    of: &proposed {variant: "madc:reduction=solinas", op: mul, params: sm2}
    over: &traditional {variant: "schoolbook:reduction=solinas", op: mul, params: sm2}
    at_least: 1
    otherwise: *unfused
  - claim: The proposed modular squaring is faster than the traditional one.
    published: 1.16 times
    run: zheng
    of: &proposed-square {variant: "madc:reduction=solinas", op: sqr, params: sm2}
    over: {variant: "schoolbook:reduction=solinas", op: sqr, params: sm2}
    at_least: 1
    otherwise: *unfused
  - claim: Without a reduction the two products are equally fast, to within 5%.
    published: 1.005 times
    run: zheng
    of: &proposed-plain {variant: madc, op: wide-mul, params: rand256}
    over: &traditional-plain {variant: schoolbook, op: wide-mul, params: rand256}
    at_least: 0.95
    at_most: 1.05
    otherwise: *unfused
  - claim: The reduction costs the proposed product less than 5% of its speed.
    published: 0.99 times
    run: zheng
    of: *proposed
    over: *proposed-plain
    at_least: 0.95
    otherwise: &crowded >-
      Additions are free only while the multiplications hide them. The Titan's adder was five times
      as fast as its multiplier, and the proposed product left it idle. Here the product has
      additions of its own, and those of the reduction come on top.
  - claim: It costs the traditional product more than 10%.
    published: 0.85 times
    run: zheng
    of: *traditional
    over: *traditional-plain
    at_most: 0.9
  - claim: The proposed modular multiplication reaches 90% of the speed of its 128 multiplications alone.
    published: 96.5%
    run: zheng
    of: {variant: "madc:reduction=solinas", op: mul, params: sm2, limit: 64 IMAD + 64 IMAD.HI}
    at_least: 0.9
    otherwise: *crowded
  - claim: The proposed modular squaring reaches 90% of the speed of its 72.
    published: 96.2%
    run: zheng
    of: {variant: "madc:reduction=solinas", op: sqr, params: sm2, limit: 36 IMAD + 36 IMAD.HI}
    at_least: 0.9
    otherwise: *crowded
  - claim: So a modular squaring is at least 1.6 times as fast as a modular multiplication.
    published: 1.77 times
    run: zheng
    of: *proposed-square
    over: *proposed
    at_least: 1.6
    otherwise: Both have the same reduction, which costs the shorter operation more.
  - claim: Beside 128 multiplications, 128 additions cost less than 10% of the speed.
    published: a slight change
    of: &knee {mix: 64 IMAD + 64 IMAD.HI + 128 IADD3}
    over: {mix: 64 IMAD + 64 IMAD.HI}
    at_least: 0.9
    otherwise: The multiplier and the adder share the scheduler and the register file.
  - claim: Past that, more additions do cost time. Here 256 are set against 128.
    published: the time grows
    of: {mix: 64 IMAD + 64 IMAD.HI + 256 IADD3}
    over: *knee
    at_most: 0.9
published_exhibits:
  - {label: Figure 1, shows: The order of the partial products, none: "A diagram, with no data."}
  - {label: Figure 2, shows: The same for a square, none: "A diagram, with no data."}
  - label: Figure 3
    shows: The time of 128 multiplications with ever more additions
    ours: [zheng-figure-3]
  - label: Table 1
    shows: The traditional and the proposed product and square
    ours: [zheng-table-1]
    none: Its latencies only repeat its throughputs. Each is 14,336 threads divided by the throughput.
  - label: Table 2
    shows: The paper's speeds beside those of five earlier papers
    ours: [zheng-table-2]
    none: The other columns quote other authors' programs on other GPUs, scaled by a formula. We have neither.
exhibits:
  zheng-table-1:
    table: published
    published_on: GTX Titan
    run: zheng
    caption: Table 1, the throughput of the traditional and the proposed algorithm at 256 bits.
    columns:
      - {title: traditional, variant: schoolbook}
      - {title: proposed, variant: madc}
      - {title: gain, variant: madc, over: {variant: schoolbook}}
    rows:
      - {title: product, op: wide-mul, published: [3.3939 G/s, 3.4121 G/s, "1.005"]}
      - {title: modular product, op: mul, published: [2.8853 G/s, 3.3837 G/s, "1.17"]}
      - {title: square, op: wide-sqr, published: [5.6436 G/s, 6.0011 G/s, "1.06"]}
      - {title: modular square, op: sqr, published: [5.1661 G/s, 5.9928 G/s, "1.16"]}
  zheng-table-2:
    table: published
    published_on: GTX Titan
    run: zheng
    params: sm2
    caption: >-
      The paper's own column of Table 2. It says of its point multiplication only that it is simple
      and takes one thread, so ours is mixed double-and-add with Fermat's inversion.
    columns:
      - {title: throughput, column: ops_per_s}
    rows:
      - {title: modular product, variant: madc, op: mul, published: [3.3837 G/s]}
      - {title: modular square, variant: madc, op: sqr, published: [5.9928 G/s]}
      - {title: point multiplication, variant: jacobian, op: point-mul, published: [391.595 k/s]}
  zheng-figure-3:
    figure: additions
    mix: [64 IMAD + 64 IMAD.HI, 64 IMAD.WIDE]
    labels: {64 IMAD + 64 IMAD.HI: 128 halves, 64 IMAD.WIDE: 64 IMAD.WIDE}
    caption: >-
      Figure 3: the multiplications of a 256-bit product, with ever more additions. The paper has
      128 halves, here IMAD and IMAD.HI; 64 IMAD.WIDE do the same work today. No value of the
      published figure survives in our copy. Its text has the time flat up to 128 additions.
  zheng-instructions:
    table: counts
    experiment: instructions
    op: [wide-mul, wide-sqr]
    caption: The SASS instructions that the two products and squares compile to.
