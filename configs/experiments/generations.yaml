summary: One kernel, compiled for each generation of GPU.
matrices:
  - {variants: [sos], ops: [mul], params: [rand256]}
archs: [sm_75, sm_80, sm_86, sm_89, sm_90, sm_100, sm_120]
