# What `limbench run --all` measures, in this order. Each part is one stored run.
# `seconds` is about what it takes on an H100, once its libraries are built.
parts:
  - {experiment: counters, seconds: 30}
  - {experiment: examples/designs/rivals.yaml, seconds: 10}
  - {experiment: sustained, seconds: 22}
  - {experiment: zheng, seconds: 20}
  - {experiment: gecc-steps, seconds: 30}
  - {experiment: field, seconds: 97}
  - {experiment: widths, seconds: 47}
  - {experiment: exp, seconds: 49}
  - {experiment: curves, seconds: 37}
  - {experiment: signatures, seconds: 48}
  - {experiment: ecm-widths, seconds: 41}
  - {experiment: latency, seconds: 5}
  - {experiment: blocks, seconds: 15}
  - {counters: profile, seconds: 60}
  - {suite: arrays, seconds: 24}
  - {suite: evaluate, seconds: 29}
  - {suite: export, seconds: 55}
  - {suite: ethereum, seconds: 72}
  - {suite: factor, seconds: 185}
