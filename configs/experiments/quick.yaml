summary: What `make` builds, checks and measures. Keep it to about two libraries for each variant.
matrices:
  - {variants: all, ops: [mul, sqr], params: [rand256, sm2]}
