summary: The GPU's half of Antão's Figure 9, at the narrowest and the widest curve
# As in the paper there is a group for each SM, of which an H100 or H200 has 132.
figures: [throughput]
matrices:
  - {variants: "ladder-opencl:device=gpu,per-block=1", ops: point-mul, params: [p192, p521], batches: [132]}
  - {variants: "ladder-opencl:device=gpu,per-block=4", ops: point-mul, params: [p192, p521], batches: [528]}
  - {variants: "ladder-opencl:device=gpu,per-block=20", ops: point-mul, params: [p192, p521], batches: [2640]}
