summary: A product by rows and Montgomery's reduction, in plain C++
source: field.cuh
field: starter::Field # the class template, within the namespace limbench
ops: [add, sub, mul, sqr, inv, wide-mul, wide-sqr]
max_bits: 544 # enough for P-521; every loop is unrolled, so the code grows as the square
constant_time: true # a promise that no branch or address depends on an operand
# A knob makes each of its values a configuration that is checked and timed by itself. The source
# would choose with `if constexpr (Config::square == Config::Square::own)`.
#
# knobs:
#   square:
#     summary: a square of its own, or the product
#     values: [own, product]
