summary: Zheng's Tables 1 and 2, the traditional and the proposed product and square on the SM2 prime.
figures: throughput
matrices:
  - variants: ["schoolbook:reduction=solinas", "madc:reduction=solinas"]
    ops: [mul, sqr]
    params: sm2
  # Without a reduction, the modulus gives only the width.
  - {variants: [schoolbook, madc], ops: [wide-mul, wide-sqr], params: rand256}
  - variants: jacobian:field=madc,method=binary,scalars=public,inversion=fermat
    ops: point-mul
    params: sm2
