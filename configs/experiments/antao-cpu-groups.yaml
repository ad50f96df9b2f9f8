summary: The CPU's half of Antão's Figure 9, which needs an OpenCL driver for the CPU
matrices:
  - variants:
      - "ladder-opencl:device=cpu,extension=kawamura,per-block=1"
      - "ladder-opencl:device=cpu,extension=kawamura,per-block=4"
      - "ladder-opencl:device=cpu,extension=kawamura,per-block=20"
    ops: [point-mul]
    params: [p192, p521]
# Four groups of each size, as in the paper.
batches: [4, 16, 80]
