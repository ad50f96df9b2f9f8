summary: The ABI in plain C, with none of the harness's code, and with a fault on request
source: variant.c
device: cpu
ops: [mul]
min_bits: 33
max_bits: 64
bindings: run
constant_time: false
knobs:
  fault:
    summary: what is wrong
    values:
      [none, slow, unwritten, crash, hang, old-abi, wrong-when-long, idle-when-long, crash-when-long]
