title: gECC 2025, on curves
citation: Xiong et al. 2025, sections 3, 5.2 and 5.3. Measured on an A100.
text: >-
  The paper keeps points affine, and shares the inversions of a whole batch. Its baseline is RapidEC.
  OM is the paper's field arithmetic, BI its batch inversion, BF its batched fixed-point
  multiplication, KF its kernel fusion and MO its memory management. RapidEC, RapidEC+OM and gECC
  are their authors' own code, run as peers, and their results are not checked. What is called "our"
  is our code, written from the paper and checked: those three again, and the steps between them. A
  step of ours is set only against another of ours, and at the same batch. What the paper calls
  ECDSA is the SM2 scheme.
claims:
  - claim: gECC signs at least three times as fast as RapidEC.
    published: 4.18 times
    run: gecc-signatures
    # Each is run as its authors wrote it: RapidEC's CGBN takes the prime at run time.
    of: {variant: gECC, op: sm2-sign, binding: compile}
    over: &rapid-signs {variant: RapidEC, op: sm2-sign, binding: run}
    at_least: 3
  - claim: gECC verifies at least four times as fast as RapidEC.
    published: 5.65 times
    run: gecc-signatures
    of: {variant: gECC, op: sm2-verify, binding: compile}
    over: &rapid-verifies {variant: RapidEC, op: sm2-verify, binding: run}
    at_least: 4
  - claim: RapidEC+OM signs faster than RapidEC.
    published: &faster faster; the factor is lost
    run: gecc-signatures
    of: {variant: gECC-baseline, op: sm2-sign, binding: compile}
    over: *rapid-signs
    at_least: 1
  - claim: RapidEC+OM verifies faster than RapidEC.
    published: *faster
    run: gecc-signatures
    of: {variant: gECC-baseline, op: sm2-verify, binding: compile}
    over: *rapid-verifies
    at_least: 1
  - claim: gECC multiplies the fixed point at least three times as fast as RapidEC.
    published: 3.49 times, at this batch
    run: gecc-batches
    of: &gecc-fixed {variant: gECC, op: base-mul, binding: compile, batch: &large 2162688}
    over: &rapid-fixed {variant: RapidEC, op: base-mul, binding: run, batch: *large}
    at_least: 3
  - claim: gECC multiplies an unknown point at least four times as fast as RapidEC.
    published: 4.69 times, at this batch
    run: gecc-batches
    of: &gecc-unknown {variant: gECC, op: point-mul, binding: compile, batch: *large}
    over: {variant: RapidEC, op: point-mul, binding: run, batch: *large}
    at_least: 4
  - claim: gECC multiplies the fixed point faster than RapidEC+OM.
    published: &over-om 1.30 times or more, at this batch
    run: gecc-batches
    of: *gecc-fixed
    over: {variant: gECC-baseline, op: base-mul, batch: *large}
    at_least: 1
    otherwise: &memory >-
      An affine addition saves multiplications, but its points go through device memory in every
      round. A Jacobian point stays in registers.
  - claim: gECC multiplies an unknown point faster than RapidEC+OM.
    published: *faster
    run: gecc-batches
    of: *gecc-unknown
    over: {variant: gECC-baseline, op: point-mul, batch: *large}
    at_least: 1
    otherwise: *memory
  - claim: On the fixed point, gECC gains from a batch four times as large.
    published: 1.17 times
    run: gecc-batches
    of: *gecc-fixed
    over: {variant: gECC, op: base-mul, batch: &small 540672}
    at_least: 1
  - claim: RapidEC's speed stays the same, to within 5%.
    published: 1.00 times
    run: gecc-batches
    of: *rapid-fixed
    over: {variant: RapidEC, op: base-mul, batch: *small}
    at_least: 0.95
    at_most: 1.05
  - claim: "Signing, in our code: the paper's field (OM) speeds RapidEC up."
    published: *faster
    run: gecc-signatures
    of: &om-signs {variant: &om "jacobian:field=sos,inversion=divsteps", op: sm2-sign}
    over: {variant: &rapid "jacobian:field=cgbn-style", op: sm2-sign}
    at_least: 1
  - claim: Batch inversion (BI) speeds it up further.
    published: *faster
    run: gecc-signatures
    of: &bi-signs {variant: &bi "jacobian:field=sos,inversion=shared", op: sm2-sign}
    over: *om-signs
    at_least: 1
    unlike: >-
      Our steps before BI invert by division steps, which do not diverge and cost little. RapidEC's
      inversion branches on its operand, so the paper had more to save.
  - claim: Batched affine points, which make it gECC, speed it up further.
    published: *faster
    run: gecc-signatures
    of: {variant: &gecc "batch-affine:field=sos,fusion=steps,layout=columns,cache=persistent", op: sm2-sign}
    over: *bi-signs
    at_least: 1
    otherwise: *memory
  - claim: "Verifying, in our code: OM speeds RapidEC up."
    published: *faster
    run: gecc-signatures
    of: &om-verifies {variant: *om, op: sm2-verify}
    over: {variant: *rapid, op: sm2-verify}
    at_least: 1
  - claim: Batching the fixed point (BF) speeds it up further.
    published: *faster
    run: gecc-signatures
    of: &bf-verifies {variant: &bf "batch-affine:method=naf", op: sm2-verify}
    over: *om-verifies
    at_least: 1
    otherwise: *memory
  - claim: Batching the unknown point, which makes it gECC, speeds it up further.
    published: *faster
    run: gecc-signatures
    of: {variant: &binary "batch-affine:method=binary", op: sm2-verify}
    over: *bf-verifies
    at_least: 1
    otherwise: *memory
  - claim: "The fixed point, in our code: without fusion and memory management, gECC loses to RapidEC+OM."
    published: slower; the factor is lost
    run: gecc-batches
    of: {variant: &unfused "batch-affine:fusion=none", op: base-mul, batch: *large}
    over: &om-fixed {variant: *om, op: base-mul, batch: *large}
    at_most: 1
  - claim: With kernel fusion (KF) it beats RapidEC+OM.
    published: *faster
    run: gecc-batches
    of: &fused-fixed {variant: &fused "batch-affine:fusion=steps,layout=rows", op: base-mul, batch: *large}
    over: *om-fixed
    at_least: 1
    otherwise: *memory
  - claim: Memory management (MO) speeds it up further.
    published: *faster
    run: gecc-batches
    of: &ours-fixed {variant: *gecc, op: base-mul, batch: *large}
    over: *fused-fixed
    at_least: 1
  - claim: With both it beats RapidEC+OM.
    published: *over-om
    run: gecc-batches
    of: *ours-fixed
    over: *om-fixed
    at_least: 1
    otherwise: *memory
  - claim: "An unknown point, in our code: even with neither KF nor MO, gECC beats RapidEC+OM."
    published: *faster
    run: gecc-batches
    of: &unfused-unknown {variant: *unfused, op: point-mul, batch: *large}
    over: {variant: *om, op: point-mul, batch: *large}
    at_least: 1
    otherwise: >-
      Unfused, each bit takes a doubling and an addition, and each of those several passes through
      memory. The Jacobian point stays in registers. The paper's unfused kernels are lost from our
      copy, so ours may make more passes than they did.
  - claim: KF speeds it up.
    published: *faster
    run: gecc-batches
    of: &fused-unknown {variant: *fused, op: point-mul, batch: *large}
    over: *unfused-unknown
    at_least: 1
  - claim: MO speeds it up further.
    published: *faster
    run: gecc-batches
    of: {variant: *gecc, op: point-mul, batch: *large}
    over: *fused-unknown
    at_least: 1
  - claim: Keeping the running products in the persistent L2 cache gains at least 2%.
    published: not measured alone
    run: gecc-steps
    of: {variant: *gecc}
    over: {variant: &plain "batch-affine:field=sos,cache=plain,inversion=gas"}
    at_least: 1.02
    otherwise: >-
      The products are a small share of the traffic, only some of them fit, and what is set aside
      for them is lost to the points.
  - claim: Gather, apply and scatter beats an inversion in each thread.
    published: not measured alone
    run: gecc-steps
    of: {variant: *plain}
    over: {variant: &thread "batch-affine:inversion=thread"}
    at_least: 1
  - claim: Batched affine points still beat Jacobian ones when both use windows, in constant time.
    published: not measured
    run: gecc-steps
    of: {variant: &affine "batch-affine:field=special"}
    over: {variant: &jacobian "jacobian:field=special"}
    at_least: 1
    otherwise: >-
      Windows leave mostly doublings. An affine one takes five products and two squares, which saves
      little on a Jacobian one's four and four, and its point has to go through memory.
exhibits:
  gecc-table-4:
    table: published
    published_on: A100
    run: gecc-signatures
    caption: >-
      Table 4, signatures in a second. A batch has 2,162,688 to sign or 1,081,344 to verify. The
      paper does not give its own.
    columns:
      - {title: signing, op: sm2-sign}
      - {title: verifying, op: sm2-verify}
    rows:
      - {title: RapidEC, variant: RapidEC, published: &rapid-rates [3.39 M/s, 773 k/s]}
      - {title: gECC, variant: gECC, published: &gecc-rates [14.1 M/s, 4.37 M/s]}
      - {title: gain, variant: gECC, binding: compile, over: {variant: RapidEC, binding: run}, published: &gains ["4.18", "5.65"]}
      - {title: our RapidEC, variant: *rapid, published: *rapid-rates}
      - {title: our gECC, variant: &both ["batch-affine:scalars=secret", *binary], published: *gecc-rates}
      - {title: our gain, variant: *both, over: {variant: *rapid}, published: *gains}
  gecc-table-5a:
    table: published
    published_on: A100
    run: gecc-batches
    op: base-mul
    caption: >-
      Table 5, multiplications of the fixed point in a second. A row is a batch size, in items for
      each warp scheduler. An A100 has 432 of those, and the batches here are for 528.
    columns: &table-5
      - {title: RapidEC, variant: RapidEC}
      - {title: gECC, variant: gECC}
      - {title: gain, variant: gECC, binding: compile, over: {variant: RapidEC, binding: run}}
    rows:
      - {title: "1,024", batch: *small, published: [3.93 M/s, 11.7 M/s, "2.98"]}
      - {title: "2,048", batch: &middle 1081344, published: [3.94 M/s, 13.0 M/s, "3.30"]}
      - {title: "4,096", batch: *large, published: [3.94 M/s, 13.8 M/s, "3.49"]}
  gecc-table-5b:
    table: published
    published_on: A100
    run: gecc-batches
    op: point-mul
    caption: Table 5, the same for an unknown point.
    columns: *table-5
    rows:
      - {title: "1,024", batch: *small, published: [1.48 M/s, 6.27 M/s, "4.25"]}
      - {title: "2,048", batch: *middle, published: [1.41 M/s, 6.56 M/s, "4.67"]}
      - {title: "4,096", batch: *large, published: [1.43 M/s, 6.69 M/s, "4.69"]}
  gecc-figure-9:
    figure: steps
    run: gecc-signatures
    op: sm2-sign
    params: sm2
    caption: >-
      Figure 9, signing in batches of 2,162,688. The grey bars are their authors' own code. The others
      are ours, and each adds a step to the one above. Of the published bars only the
      ends survive, in Table 4.
    rows:
      - &their-rapid {title: RapidEC, variant: RapidEC}
      - &their-om {title: RapidEC+OM, variant: gECC-baseline}
      - &their-gecc {title: gECC, variant: gECC}
      - &our-rapid {title: our RapidEC, variant: *rapid}
      - &our-om {title: our RapidEC+OM, variant: *om}
      - {title: our RapidEC+OM+BI, variant: *bi}
      - &our-gecc {title: our gECC, variant: *gecc}
  gecc-figure-10:
    figure: steps
    run: gecc-signatures
    op: sm2-verify
    params: sm2
    caption: Figure 10, the same for verifying, in batches of 1,081,344.
    rows:
      - *their-rapid
      - *their-om
      - *their-gecc
      - *our-rapid
      - *our-om
      - {title: our RapidEC+OM+BF, variant: *bf}
      - {title: our gECC, variant: *binary}
  gecc-figure-11a:
    figure: settings
    run: gecc-batches
    x: batch
    y: ops_per_s
    op: base-mul
    params: sm2
    caption: Figure 11(a), the fixed point. The grey lines are their authors' own code.
    rows: &batched
      - *their-om
      - *their-gecc
      - *our-om
      - {title: our gECC−MO−KF, variant: *unfused}
      - {title: our gECC−MO, variant: *fused}
      - *our-gecc
  gecc-figure-11b:
    figure: settings
    run: gecc-batches
    x: batch
    y: ops_per_s
    op: point-mul
    params: sm2
    caption: Figure 11(b), the same for an unknown point.
    rows: *batched
  gecc-figure-11-values:
    table: published
    published_on: A100
    run: gecc-batches
    batch: *large
    caption: >-
      Figure 11 at 4,096 items for each warp scheduler. For RapidEC+OM the paper's text gives only
      its highest figure, at any batch.
    columns:
      - {title: fixed point, op: base-mul}
      - {title: unknown point, op: point-mul}
    rows:
      - {title: RapidEC+OM, variant: gECC-baseline, published: &om-rates [10.6 M/s, lost]}
      - {title: gECC, variant: gECC, published: &large-rates [13.8 M/s, 6.69 M/s]}
      - {title: our RapidEC+OM, variant: *om, published: *om-rates}
      - {title: our gECC−MO−KF, variant: *unfused, published: [lost, lost]}
      - {title: our gECC−MO, variant: *fused, published: [lost, lost]}
      - {title: our gECC, variant: *gecc, published: *large-rates}
  gecc-choices:
    figure: steps
    run: gecc-steps
    op: point-mul
    params: sm2
    caption: >-
      Choices that the paper argues for and does not time alone, in our code and in batches of
      2,162,688. The second bar shares each inversion within a block, and the third adds the
      persistent L2 cache. The last two use windows and our faster field, which the paper does not.
    rows:
      - {title: thread inversion, variant: *thread}
      - {title: shared inversion, variant: *plain}
      - {title: persistent L2, variant: *gecc}
      - {title: "affine, windows", variant: *affine}
      - {title: "Jacobian, windows", variant: *jacobian}
