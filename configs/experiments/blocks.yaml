summary: Blocks of signed transactions from host memory to verdicts, by examples/verify_blocks.c
matrices:
  - variants: ["jacobian:field=special", "batch-affine:field=special"]
    ops: sm2-verify
    params: sm2
    blocks: [1000, 10000, 100000, 1000000]
  # The CPU's rate has levelled off by then, and a larger block would take it seconds.
  - {variants: gmp, ops: sm2-verify, params: sm2, blocks: [1000, 10000]}
