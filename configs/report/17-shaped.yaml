title: Primes with a shape
text: >-
  Half the multiplications of a generic modular product are its reduction's. Modulo a prime just
  below a power of two, a few chains of additions take their place. The compiler derives those from
  the modulus, for P-192, P-224, P-384, P-521 and 2^255 - 19.
claims:
  - claim: On P-224, a point multiplication is at least 1.4 times as fast as on the best generic field.
    published: not published; this project's own
    run: curves
    of: {variant: "jacobian:field=hybrid,field.design=shaped", op: point-mul, params: p224}
    over: {variant: &generic ["jacobian:field=sos", "jacobian:field=hybrid,field.design=paired"], op: point-mul, params: p224}
    at_least: 1.4
    otherwise: Additions or the fetching of instructions are the limit on this GPU, not the multiplier.
  - claim: On P-384, a point multiplication is at least 1.35 times as fast as on the best generic field.
    published: not published; this project's own
    run: curves
    of: {variant: "jacobian:field=hybrid,field.design=shaped", op: point-mul, params: p384}
    over: {variant: *generic, op: point-mul, params: p384}
    at_least: 1.35
    otherwise: Additions or the fetching of instructions are the limit on this GPU, not the multiplier.
  - claim: On P-521, a point multiplication is at least 1.65 times as fast as on the best generic field.
    published: not published; this project's own
    run: curves
    of: {variant: "jacobian:field=hybrid,field.design=shaped", op: point-mul, params: p521}
    over: {variant: *generic, op: point-mul, params: p521}
    at_least: 1.65
    otherwise: Additions or the fetching of instructions are the limit on this GPU, not the multiplier.
exhibits:
  shaped-fields:
    table: measurements
    run: field
    variant: ["hybrid:design=shaped"]
    op: [mul, sqr]
    params: [p192, p224, p25519, p384, p521]
    columns: [op, params, throughput, 95% interval, instructions, limited by, reached, predicted]
    caption: Products and squares that are reduced by the shape of the prime.
  shaped-curves:
    table: measurements
    run: curves
    variant: ["jacobian:field=hybrid", "jacobian:field=sos,field.reduction=generic"]
    op: point-mul
    params: [p192, p224, p384, p521]
    columns: [variant, params, batch, throughput, 95% interval, constant time, limited by, reached, flags]
    caption: Point multiplications on the shaped fields, beside those on generic ones.
