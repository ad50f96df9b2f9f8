// A field is a class with `load`, `store`, `add`, `sub`, `mul`, `sqr` and `select` on its Element.
// It is made from Constants, which `prepare` derives from the modulus. Several elements may stand
// for one residue, and `store` writes the canonical value.
#pragma once

#include "limbench/limbs.cuh"
