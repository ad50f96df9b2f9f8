title: The reduction on the tensor cores
text: >-
  When all items share a modulus, Montgomery's reduction multiplies by constants. The fold gives that
  half of the work to the tensor cores, as one product of matrices of bytes, and leaves the integer
  multiplier the product and one row. Moving the bytes costs in proportion to the width, and the
  multiplications that it spares grow with its square.
claims:
  - claim: At 1024 bits, the fold's product beats the best on the FP64 pipe by half.
    published: not published; this project's own
    of: {variant: "hybrid:design=fold", op: mul, params: rand1024}
    over: {variant: paired, op: mul, params: rand1024}
    at_least: 1.5
    otherwise: This GPU's tensor cores are slow beside its integer multiplier.
  - claim: Its square beats it by four fifths, since the reduction was more of a square's work.
    published: not published; this project's own
    of: {variant: "hybrid:design=fold", op: sqr, params: rand1024}
    over: {variant: paired, op: sqr, params: rand1024}
    at_least: 1.8
    otherwise: This GPU's tensor cores are slow beside its integer multiplier.
  - claim: The square gains from 256 bits on.
    published: not published; this project's own
    of: {variant: "hybrid:design=fold", op: sqr, params: rand256}
    over: {variant: paired, op: sqr, params: rand256}
    at_least: 1.05
    otherwise: Moving the bytes costs what the reduction did.
  - claim: The product of 256 bits gains nothing over the FP64 pipe.
    published: not published; this project's own
    of: {variant: fold, op: mul, params: rand256}
    over: {variant: paired, op: mul, params: rand256}
    at_most: 1
    otherwise: This GPU's FP64 pipe is slow beside its tensor cores.
  - claim: At 2048 bits it beats three whole products on the tensor cores by half.
    published: not published; this project's own
    of: {variant: "hybrid:design=fold", op: mul, params: rand2048}
    over: {variant: tensor, op: mul, params: rand2048}
    at_least: 1.5
    otherwise: A number in each thread leaves too few warps.
  - claim: A constant-time power of 1024 bits keeps the gain.
    published: not published; this project's own
    of: {variant: "hybrid:design=fold,method=window", op: exp, params: rand1024, binding: run}
    over: {variant: "paired:method=window", op: exp, params: rand1024, binding: run}
    at_least: 1.5
    otherwise: The tables of powers outgrow the cache.
  - claim: ECM at 512 bits gains a quarter.
    published: not published; this project's own
    of: {variant: "edwards-ecm:field=fold", op: ecm, params: ecm512}
    over: {variant: "edwards-ecm:field=sos", op: ecm, params: ecm512}
    at_least: 1.25
    otherwise: Its sums cost more, and its points spill.
exhibits:
  fold-products:
    table: measurements
    run: [field, widths]
    variant: ["hybrid:design=fold", fold, paired, tensor, sppark, CGBN]
    op: [mul, sqr]
    params: [rand256, rand384, rand512, rand1024, rand2048]
    columns: [variant, op, params, binding, throughput, 95% interval, per joule, instructions, limited by, reached, predicted]
    caption: The fold's products and squares, the designs that it displaces, and the peers.
  fold-algorithms:
    table: measurements
    run: [exp, ecm-widths]
    variant: ["hybrid:design=fold", paired, tensor, CGBN, "edwards-ecm:field=fold", "edwards-ecm:field=sos"]
    op: [exp, ecm]
    params: [rand1024, rand2048, ecm512]
    binding: run
    columns: [variant, op, params, throughput, 95% interval, constant time, limited by, reached]
    caption: Powers and ECM with one modulus for all items.
