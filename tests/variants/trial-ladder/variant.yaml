summary: One step of a Type I ladder over any deferring field, to try the concept and the ABI
source: step.cuh
ops: [mul]
constant_time: false
knobs:
  field:
    summary: the arithmetic beneath
    type: field
    values: [rns]
