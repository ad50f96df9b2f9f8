summary: Montgomery multiplication in a residue number system, a channel to a thread
citation: Szerwinski and Güneysu 2008, "Exploiting the Power of GPUs for Asymmetric Cryptography", Algorithm 2
source: field.cuh
field: rns::Field
ops:
  add:
  sub:
  mul:
  sqr:
  inv: {max_bits: 544}
  exp:
max_bits: 4096
# The channels depend on the modulus and are chosen on the host. Each lane keeps its own constants
# in registers, so compiling them in would gain nothing.
bindings: [run]
constant_time: true
knobs:
  first:
    summary: the extension from the first base to the second
    values: [bajard, mrs]
    ruled_out:
      shenoy: f is computed modulo the first base's product, so it has no redundant residue
      kawamura: it is exact only for part of a base's range, and f may lie anywhere in it
  second:
    summary: the extension back, which must be exact
    values: [shenoy, kawamura, mrs]
    ruled_out:
      bajard: its offset would leave the two bases holding different numbers
  lanes:
    summary: threads that share one number, a power of two. `fit` is one for each channel, up to a warp
    values: {fit: {number: 0}}
    range: [1, 32]
  degree:
    summary: the most elements in a product whose reduction is deferred
    values: [2]
    range: [2, 5]
  method:
    summary: a constant-time fixed window, or the plain binary method
    ops: [exp]
    values:
      window:
      binary: {constant_time: false}
