summary: the elliptic curve method on Edwards curves, over any field
citation: GECCBAL 2008, "A GPU-accelerated Elliptic Curve Cryptography Big-number Arithmetic Library"
source: ecm.cuh
algorithm: edwards_ecm
ops:
  ecm:
  ecm-stage2: &planned {source: programs/operations.cuh}
  ecm-curves: *planned
max_bits: 4096
constant_time: false
knobs:
  field:
    summary: the arithmetic beneath
    type: field
    values:
      twin:
        preferred: {min_bits: 257, max_bits: 288, bindings: [compile, run], needs: {fp64: 64}}
      fold:
        preferred:
          - {min_bits: 193, max_bits: 1024, needs: {int8: 2048}}
          - {min_bits: 353, max_bits: 1024, needs: {int8: 1024}}
          - {min_bits: 1025, needs: {int8: 1024, shared_kb: 163}}
      tensor:
        preferred: [{min_bits: 1537, needs: {int8: 2048}}, {min_bits: 2561, needs: {int8: 1024}}]
      hybrid:
        preferred: {min_bits: 161, max_bits: 192, bindings: [compile, run], needs: {fp64: 64}}
      sos:
      cgbn-style:
      cios:
    without_gpu: [sos, cios]
  schedule:
    summary: a = -1 in extended coordinates with a wide window; or the paper's NAF on one unit, or its window on two
    ops: [ecm]
    values:
      extended:
      serial: {max_bits: 1024}
      parallel: {max_bits: 1024}
