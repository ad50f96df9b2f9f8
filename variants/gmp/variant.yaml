summary: the CPU baseline, on GMP's low-level functions and every core
citation: The GNU Multiple Precision Arithmetic Library
source: operations.hpp
algorithm: gmp
device: cpu
libraries: gmp
ops:
  add: &variable-time {max_bits: 8192, constant_time: false}
  sub: *variable-time
  mul: *variable-time
  sqr: *variable-time
  inv: *variable-time
  wide-mul: *variable-time
  wide-sqr: *variable-time
  exp: {max_bits: 8192}
  ecm: {source: ecm.hpp, constant_time: false}
  ecm-stage2: &planned {source: ecm_programs.hpp, constant_time: false}
  ecm-curves: *planned
  point-add: &on-curves {source: curves.hpp, constant_time: false}
  point-mul: *on-curves
  base-mul: *on-curves
  ecdh: *on-curves
  ecdsa-sign: *on-curves
  ecdsa-verify: *on-curves
  sm2-sign: *on-curves
  sm2-verify: *on-curves
  ecdsa-recover: *on-curves
  schnorr-verify: *on-curves
  decompress: *on-curves
max_bits: 100000  # the most that an expression may have
bindings: [run, item]
cofactors: true
constant_time: true
knobs:
  threads:
    summary: how many threads share the items; all is one for each core that the process may use
    values:
      all: {number: 0}
      1:
    range: [1, 4096]
  method:
    summary: mpn_sec_powm, whose time does not depend on the base or exponent, or the faster mpz_powm
    ops: [exp]
    values:
      sec-powm:
      powm: {constant_time: false}
  curves:
    summary: Jacobian coordinates with signed windows and a table for the generator, or Antão's x-only ladder
    ops: [point-mul, base-mul, ecdh]
    values: [window, ladder]
