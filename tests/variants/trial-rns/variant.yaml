summary: A residue in each of 32 lanes, to try the concept's lanes and deferred reduction
source: field.cuh
field: trial_rns::Field
ops: [add, sub, mul, sqr, inv]
max_bits: 192
constant_time: false
