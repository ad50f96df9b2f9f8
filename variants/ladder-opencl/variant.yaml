summary: the Type II ladder in OpenCL, on a GPU or a CPU
citation: Antão, Bajard and Sousa 2012, "RNS-Based Elliptic Curve Point Multiplication for Massive Parallel Architectures", section 5.3
source: operations.hpp
algorithm: ladder_opencl
device: opencl
libraries: [dl]
flags: [-O0]  # the host only sets up, and the driver compiles the kernels
ops: [point-mul, base-mul, ecdh]
max_bits: 521
a: [-3]
bindings: [run]
constant_time: false
knobs:
  device:
    summary: the kind of OpenCL device; the first one of it is used
    values: [gpu, cpu]
  extension:
    summary: how the second base extension finds its correction. They are Versions K and S
    values: [kawamura, shenoy]
  per-block:
    summary: point multiplications in one work-group
    values: [8]
    range: [1, 20]
