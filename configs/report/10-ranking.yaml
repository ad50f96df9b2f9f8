title: Ranking
text: >-
  Every speed of ours comes from a launch whose own results agreed with GMP. A kernel's ceiling is
  what its busiest pipe would allow if nothing else were in the way. A variant marked "run" reads
  its modulus at run time; the others have it compiled in.
exhibits:
  ranking:
    table: ranking
    caption: The fastest configuration for each operation and modulus, and the fastest peer in the same run.
  mul-by-variant:
    figure: bars
    op: mul
    params: &moduli [rand256, sm2, bn254]
    caption: Modular multiplication, by variant and modulus. Error bars are 95% intervals.
  sqr-by-variant:
    figure: bars
    op: sqr
    params: *moduli
    caption: Modular squaring, by variant and modulus.
  throughput-by-width:
    figure: lines
    op: [mul, sqr]
    params: [rand192, rand256, rand384, rand512, rand1024, rand2048, rand3072, rand4096]
    caption: Throughput against width, for moduli of no special form, each variant in its best setting.
  at-256-bits:
    table: measurements
    op: [mul, sqr]
    params: *moduli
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
