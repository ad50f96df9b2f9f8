title: Constant time
text: >-
  Nsight Compute counted each kernel's instructions and memory transactions for seven batches that
  differ only in their secrets. A range is over those batches. The rows that make no claim are
  controls: their counts must differ, or the test could see nothing.
exhibits:
  constant-time-powers:
    table: constant-time
    op: exp
    caption: Powers, for different bases and exponents, and for different moduli where each item has its own.
  constant-time-curves:
    table: constant-time
    op: [point-mul, base-mul, ecdh, ecdsa-sign, sm2-sign]
    caption: Work on curves, for different scalars, keys and nonces.
  constant-time-fields:
    table: constant-time
    op: [add, sub, mul, sqr, inv]
    caption: Field operations, for different operands.
