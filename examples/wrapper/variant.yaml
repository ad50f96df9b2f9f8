summary: Somebody else's product, here GMP's, behind the ABI in plain C
source: wrapper.c # with neither `field` nor `algorithm`, it defines limbench_variant itself
device: cpu
ops: [mul]
bindings: run # the modulus comes with each request
constant_time: false
libraries: [gmp]
# For code of your own choosing:
#
# include_dirs: [../../their-code/include] # from this directory
# flags: [-L/opt/their-code/lib, "-Wl,-rpath,/opt/their-code/lib"]
# peer_version: "1.2.3" # shows it in the report as a peer, not as one of ours
