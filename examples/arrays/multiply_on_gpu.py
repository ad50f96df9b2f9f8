"""Multiplies all the elements of an array modulo the BN254 prime. They never leave the GPU.

    python multiply_on_gpu.py [LOG2_OF_THE_COUNT]

It uses CuPy. Without that it uses NumPy, and shows the same steps in host memory.
"""

import sys
from importlib import import_module, util

import limbench

P = 0x30644E72E131A029B85045B68181585D97816A916871CA8D3C208C16D87CFD47


def main(levels: int = 22) -> None:
    arrays = import_module("cupy" if util.find_spec("cupy") else "numpy")
    count = 1 << levels
    powers = arrays.asarray(limbench.to_words([3], 256))

    with limbench.kernel("hybrid", "mul", "bn254") as mul:
        # From 3^1 .. 3^n to 3^1 .. 3^2n, by the last power.
        while len(powers) < count:
            higher, _ = mul(powers, arrays.broadcast_to(powers[-1], powers.shape))
            powers = arrays.concatenate([powers, higher])
        # A tree of products. Each call is only queued, so the GPU does not wait for Python.
        product = powers
        while len(product) > 1:
            product, _ = mul(product[0::2], product[1::2])

    if limbench.from_words(product) != [pow(3, count * (count + 1) // 2, P)]:
        sys.exit("the product is wrong")
    print(f"The product of {count} elements, in {arrays.__name__} arrays, is right.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
