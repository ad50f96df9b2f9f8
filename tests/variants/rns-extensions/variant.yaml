summary: Each base extension of rns on its own, from the second base to the first
source: extend.cuh
ops: [mul]
constant_time: false
