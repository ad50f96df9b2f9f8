summary: one number across several lanes, with shuffles and ballot-resolved carries
citation: after NVIDIA's CGBN library, github.com/NVlabs/CGBN
source: field.cuh
field: cgbn_style::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
max_bits: 4096
constant_time: true
knobs:
  lanes:
    summary: threads that share one number
    # The fewest lanes that hold the number in about 16 limbs each. More limbs leave too few warps
    # to hide the table scan of exp; more lanes trade throughput for latency.
    values:
      1: {max_bits: 544}
      2: {max_bits: 1024}
      4: {max_bits: 2048}
      8:
      16:
      32:
  method:
    summary: a constant-time fixed window, or the plain binary method
    ops: [exp]
    values:
      window:
      binary: {constant_time: false}
