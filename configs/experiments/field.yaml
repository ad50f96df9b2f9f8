summary: Products and squares at the sizes of curves, by every method and beside the peers.
figures: [throughput]
matrices:
  # 256 bits, of no special form.
  - {variants: all, ops: &both [mul, sqr], params: rand256, figures: &timed [throughput, latency]}
  - {variants: [], peers: [sppark, gECC, CGBN], ops: mul, params: rand256, figures: *timed}
  - {variants: hybrid, ops: mul, params: rand256, bindings: run}
  - {variants: sos, ops: [add, sub, inv], params: rand256}
  # Primes with a shape. Those left out have no reduction of their own for SM2.
  - variants: all
    except: [cgbn-style, cios, dpf, fold, fp32, gmp, paired, rns, twin]
    peers: ["gECC:method=sm2"]
    ops: *both
    params: sm2
  - {variants: "sos:reduction=generic", ops: mul, params: sm2}
  - {variants: hybrid, peers: [UltrafastSecp256k1], ops: *both, params: secp256k1}
  - {variants: "hybrid:design=shaped", ops: *both, params: [p192, p224, p25519, p256, p384, p521]}
  # The other widths.
  - {variants: hybrid, peers: [sppark], ops: sqr, params: [bn254, bls12-381]}
  - {variants: [hybrid, sos], ops: mul, params: rand192, figures: *timed}
  - {variants: [hybrid, paired, sos, dpf], peers: [sppark], ops: mul, params: [rand384, rand512], figures: *timed}
  - {variants: [hybrid, sos], peers: [sppark], ops: sqr, params: [rand384, rand512]}
  # The headlines.
  - {variants: [hybrid, sos], peers: [sppark], ops: mul, params: bn254, energy: true, figures: &all [throughput, latency, end-to-end]}
  - {variants: hybrid, peers: [sppark], ops: sqr, params: rand256, energy: true, figures: *all}
  - {variants: hybrid, peers: [sppark], ops: mul, params: bls12-381, energy: true, figures: *all}
  - {variants: hybrid, peers: ["gECC:method=sm2"], ops: mul, params: sm2, energy: true, figures: *all}
