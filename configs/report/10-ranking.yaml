title: Ranking
text: >-
  Every speed of ours comes from a launch whose own results agreed with GMP. A kernel's ceiling is
  what its busiest pipe would allow if nothing else were in the way. Under the binding "run"
  a kernel reads its modulus at run time, and under "item" each item has its own; the others have
  it compiled in. A figure names only the settings that tell its rows apart, and its CSV file has all.
exhibits:
  standings:
    figure: standings
    caption: >-
      Products and powers: our fastest constant-time kernel for each problem, the best peer of the
      same run, and the IMAD wall. The wall is the measured rate of the integer multiplier over the
      word products that schoolbook arithmetic needs. In exp each item has its own modulus, unless
      that is marked as shared.
    rows:
      - {title: "mul, 256 bits", op: mul, params: rand256}
      - {title: "sqr, 256 bits", op: sqr, params: rand256}
      - {title: "mul, BN254", op: mul, params: bn254}
      - {title: "sqr, BN254", op: sqr, params: bn254}
      - {title: "mul, SM2", op: mul, params: sm2}
      - {title: "sqr, SM2", op: sqr, params: sm2}
      - {title: "mul, secp256k1", op: mul, params: secp256k1}
      - {title: "sqr, secp256k1", op: sqr, params: secp256k1}
      - {title: "mul, 384 bits", op: mul, params: rand384}
      - {title: "mul, BLS12-381", op: mul, params: bls12-381}
      - {title: "mul, 1024 bits", op: mul, params: rand1024}
      - {title: "sqr, 1024 bits", op: sqr, params: rand1024}
      - {title: "mul, 2048 bits", op: mul, params: rand2048}
      - {title: "exp, 1024 bits", op: exp, params: rand1024, binding: item}
      - {title: "exp, 2048 bits", op: exp, params: rand2048, binding: item}
      - {title: "exp, 1024, shared", op: exp, params: rand1024, binding: run}
      - {title: "exp, 2048, shared", op: exp, params: rand2048, binding: run}
      - {title: "exp, 4096 bits", op: exp, params: rand4096, binding: item}
  standings-curves:
    figure: standings
    caption: >-
      The same for curves, which have no wall, since the count of products depends on the algorithm.
      Ours are constant-time, except for verification, ECM and the public scalars of a base-mul on
      secp256k1. A peer marked CPU stands where the run had none on the GPU, so that ratio is no
      lead over GPU libraries.
    rows:
      - {title: "point-mul, SM2", op: point-mul, params: sm2}
      - {title: "point-mul, secp256k1", op: point-mul, params: secp256k1}
      - {title: "base-mul, SM2", op: base-mul, params: sm2}
      - {title: "public base-mul", op: base-mul, params: secp256k1, timing: variable}
      - {title: "sign, SM2", op: sm2-sign, params: sm2}
      - {title: "verify, SM2", op: sm2-verify, params: sm2}
      - {title: "sign, P-256", op: ecdsa-sign, params: p256}
      - {title: "verify, P-256", op: ecdsa-verify, params: p256}
      - {title: "verify, secp256k1", op: ecdsa-verify, params: secp256k1}
      - {title: "ECM, 280 bits", op: ecm, params: ecm280, binding: run}
  ranking:
    table: ranking
    caption: >-
      The fastest configuration for each operation and modulus, and the fastest peer in the same run.
      Further rows have the fastest constant-time one, and one that is over 2% faster in a run
      without a peer.
  sustained:
    table: sustained
    caption: Speed, clock and power under unbroken load, beside the speed in the same run's short rounds.
  mul-by-variant:
    figure: bars
    op: mul
    params: rand256
    caption: Multiplication modulo a 256-bit number of no special form. Error bars are 95% intervals.
  mul-by-variant-sm2:
    figure: bars
    op: mul
    params: sm2
    caption: Multiplication modulo the SM2 prime, whose form allows a cheaper reduction.
  sqr-by-variant:
    figure: bars
    op: sqr
    params: rand256
    caption: Squaring modulo a 256-bit number of no special form. The table has SM2 and BN254 too.
  throughput-by-width:
    figure: lines
    op: mul
    params: &widths [rand192, rand256, rand384, rand512, rand1024, rand1536, rand2048, rand3072, rand4096, rand8192]
    caption: Products against width, for moduli of no special form, each variant in its best setting.
  sqr-by-width:
    figure: lines
    op: sqr
    params: *widths
    caption: The same for squares.
  at-256-bits:
    table: measurements
    op: [mul, sqr]
    params: [rand256, sm2, bn254]
    columns: [variant, op, params, binding, throughput, 95% interval, latency, per joule, instructions, limited by, reached, predicted, flags]
    caption: Every product and square at 256 bits.
macros:
  RandMul: {op: mul, params: rand256, origin: own}
  RandSqr: {op: sqr, params: rand256, origin: own}
  SmTwoMul: {op: mul, params: sm2, origin: own}
  SmTwoSqr: {op: sqr, params: sm2, origin: own}
  RandMulShare: {op: mul, params: rand256, origin: own, column: share_of_ceiling}
  RandMulPeer: {op: mul, params: rand256, origin: peer}
  SmTwoMulPeer: {op: mul, params: sm2, origin: peer}
