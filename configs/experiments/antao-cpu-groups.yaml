summary: The CPU's half of Antão's Figure 9, which needs an OpenCL driver for the CPU
# As in the paper there is a group for each core, here 16. A group of 20 takes seconds on P-521.
figures: [throughput]
matrices:
  - {variants: "ladder-opencl:device=cpu,per-block=1", ops: point-mul, params: [p192, p521], batches: [16]}
  - {variants: "ladder-opencl:device=cpu,per-block=4", ops: point-mul, params: [p192, p521], batches: [64]}
  - {variants: "ladder-opencl:device=cpu,per-block=20", ops: point-mul, params: p192, batches: [320]}
