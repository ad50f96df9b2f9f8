summary: gECC's Table 3 and Figure 12, its two products on the SM2 prime beside CGBN and DPF.
figures: throughput
matrices:
  # The prime comes at run time, as it does to CGBN. Compiled in, its limbs of all zeros and all ones
  # would spare a generic reduction some of its multiplications.
  - variants: ["sos:reduction=generic", "dpf:lanes=1,split=offset"]
    ops: mul
    params: sm2
    bindings: run
    peers: ["CGBN:lanes=1", "CGBN:lanes=2", "CGBN:lanes=4", "gECC:method=sos", "gECC:method=sm2"]
  - {variants: "sos:reduction=sm2", ops: mul, params: sm2}
