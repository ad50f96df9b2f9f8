title: gECC 2025
citation: >-
  Xiong et al., "gECC: A GPU-based high-throughput framework for Elliptic Curve Cryptography".
  Measured on an A100.
text: >-
  The paper finds that the count of IMAD instructions decides a product's speed, and minimises it.
  Here its SOS is sos, its DPF-1 is dpf with the published split, and its CGBN-n is cgbn-style on
  n lanes: our own code in those styles.
claims:
  - claim: SOS takes only the multiplications that theory requires.
    published: "136"
    of: {variant: "sos:reduction=generic", op: mul, params: rand256, arch: sm_90, opcode: multiplies}
    at_most: 136
  - claim: DFMA and IMAD do not overlap. Issued together, they take the sum of their times.
    published: 0.5 times the rate of IMAD alone
    of: {mix: IMAD.WIDE + DFMA}
    over: {mix: IMAD.WIDE}
    at_most: 0.7
    otherwise: Here the FP64 pipe works beside the multiplier.
  - claim: SOS is faster than CGBN-1.
    published: faster; the factor is lost
    of: &sos {variant: "sos:reduction=generic", op: mul, params: rand256}
    over: &cgbn1 {variant: "cgbn-style:lanes=1", op: mul, params: rand256}
    at_least: 1.02
    otherwise: >-
      The paper's CGBN-1 spends 185 IMADs on 136 multiplications. cgbn-style uses the same even and
      odd accumulators as SOS, and has no such excess.
  - claim: CGBN-1 is faster than DPF-1.
    published: faster; the factor is lost
    of: *cgbn1
    over: &dpf {variant: "dpf:lanes=1,split=offset", op: mul, params: rand256}
    at_least: 1.02
    otherwise: Here a DFMA issues twice as often as an IMAD.WIDE; on the A100 both took four cycles.
  - claim: DPF-1 is faster than CGBN-2.
    published: faster; the factor is lost
    of: *dpf
    over: &cgbn2 {variant: "cgbn-style:lanes=2", op: mul, params: rand256}
    at_least: 1.02
  - claim: CGBN-2 is faster than CGBN-4.
    published: faster; the factor is lost
    of: *cgbn2
    over: &cgbn4 {variant: "cgbn-style:lanes=4", op: mul, params: rand256}
    at_least: 1.02
  - claim: Reducing modulo the SM2 prime by additions is faster than generic SOS.
    published: faster; the factor is lost
    of: {variant: "sos:reduction=sm2", op: mul, params: sm2}
    over: {variant: "sos:reduction=generic", op: mul, params: sm2}
    at_least: 1.02
exhibits:
  gecc-table-2:
    table: published
    published_on: A100
    caption: >-
      Table 2 and the pairs of section 4.1.1, in cycles for each instruction on one scheduler. The
      table's values are lost from our copy; those shown are the ones that its text repeats.
    columns:
      - {title: independent, column: interval}
      - {title: dependent, column: latency}
    rows:
      - {title: DFMA, mix: DFMA, published: [4, lost]}
      - {title: DADD, mix: DADD, published: [lost, lost]}
      - {title: IMAD.WIDE, mix: IMAD.WIDE, published: [4, lost]}
      - {title: IADD3, mix: IADD3, published: [lost, lost]}
      - {title: IMAD.WIDE + DFMA, mix: IMAD.WIDE + DFMA, published: [4, not given]}
      - {title: IMAD.WIDE + DADD, mix: IMAD.WIDE + DADD, published: [4, not given]}
      - {title: DFMA + DADD, mix: DFMA + DADD, published: [4, not given]}
      - {title: IMAD.WIDE + IADD3, mix: IMAD.WIDE + IADD3, published: [2, not given]}
      - {title: DFMA + IADD3, mix: DFMA + IADD3, published: [2, not given]}
      - {title: DADD + IADD3, mix: DADD + IADD3, published: [2, not given]}
  gecc-table-3:
    table: published
    published_on: paper
    experiment: instructions
    op: mul
    params: rand256
    caption: Table 3, the instructions of one 256-bit product over all its lanes, with SOS added.
    columns:
      - {title: total, opcode: total}
      - {title: DFMA, opcode: DFMA}
      - {title: DADD, opcode: DADD}
      - {title: IMAD, opcode: IMAD}
      - {title: IADD3, opcode: IADD3}
      - {title: SHFL, opcode: SHFL}
    rows:
      - {title: DPF-1, variant: "dpf:lanes=1,split=offset", published: [325, 100, 50, 29, 114, 0]}
      - {title: CGBN-1, variant: "cgbn-style:lanes=1", published: [227, 0, 0, 185, 32, 0]}
      - {title: CGBN-2, variant: "cgbn-style:lanes=2", published: [382, 0, 0, 148, 94, 50]}
      - {title: CGBN-4, variant: "cgbn-style:lanes=4", published: [584, 0, 0, 188, 144, 100]}
      - {title: SOS, variant: sos, published: [not given, not given, not given, 136, not given, not given]}
  gecc-figure-12:
    figure: bars
    op: mul
    params: [rand256, sm2]
    variant: [sos, "dpf:lanes=1,split=offset", cgbn-style, gECC, CGBN]
    caption: >-
      Figure 12: the methods that the paper compares, with gECC and CGBN themselves in grey. No
      value of the published figure survives in our copy.
