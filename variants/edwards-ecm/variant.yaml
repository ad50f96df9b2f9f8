summary: stage 1 of the elliptic curve method on Edwards curves, over any field
citation: GECCBAL 2008, "A GPU-accelerated Elliptic Curve Cryptography Big-number Arithmetic Library"
source: ecm.cuh
algorithm: edwards_ecm
ops: [ecm]
max_bits: 1024
constant_time: false
knobs:
  field:
    summary: the arithmetic beneath
    type: field
    # twin is the fastest at 257 to 288 bits, but only where FP64 is fast, so it is no default.
    values: [sos, twin, cgbn-style, cios]
    without_gpu: [sos, cios]
  schedule:
    summary: a = -1 in extended coordinates with a wide window; or the paper's NAF on one unit, or its window on two
    values: [extended, serial, parallel]
