"""Stage 1 by GMP, in the plainest way: projective coordinates, and a bit at a time."""

from functools import lru_cache
from typing import Any

import gmpy2

Point = tuple[Any, Any, Any]


@lru_cache(maxsize=8)
def lcm_up_to(bound: int) -> Any:
    """A prime has a k-th power up to the bound if it is at most the bound's k-th root."""
    lcm = gmpy2.mpz(1)
    for k in range(1, bound.bit_length()):
        lcm *= gmpy2.primorial(gmpy2.iroot(bound, k)[0])
    return lcm


def on_curve(m: int, a: int, d: int, x: int, y: int) -> bool:
    return (a * x * x + y * y - 1 - d * (x * y) ** 2) % m == 0


def coefficient_d(m: Any, a: Any, x: Any, y: Any) -> int | None:
    """The d that puts (x, y) on a x^2 + y^2 = 1 + d x^2 y^2, if x y has an inverse."""
    try:
        return int((a * x * x + y * y - 1) * gmpy2.invert((x * y) ** 2, m) % m)
    except ZeroDivisionError:
        return None


def stage_1(m: int, curve: tuple[int, ...], b1: int, done: int = 1) -> tuple[int, int, int]:
    """For the curve (d, x, y, a): gcd(X, m), and the affine point or else (0, 0).

    The power of two comes first, so that the additions meet only points of odd order.
    """
    n, d, x, y, a = map(gmpy2.mpz, (m, *curve))
    odd, twos = gmpy2.remove(lcm_up_to(b1) // lcm_up_to(done), 2)
    base = x, y, gmpy2.mpz(1)
    for _ in range(twos):
        base = double(n, a, base)
    point = base
    for bit in odd.digits(2)[1:]:
        point = double(n, a, point)
        if bit == "1":
            point = add(n, a, d, point, base)
    x, y, z = point
    inverse = gmpy2.invert(z, n) if gmpy2.gcd(z, n) == 1 else 0
    return int(gmpy2.gcd(x, n)), int(x * inverse % n), int(y * inverse % n)


def double(n: Any, a: Any, point: Point) -> Point:
    x, y, z = point
    axx, yy = a * x * x % n, y * y % n
    under_x = axx + yy
    under_y = (2 * z * z - under_x) % n
    return 2 * x * y * under_y % n, (yy - axx) * under_x % n, under_x * under_y % n


def add(n: Any, a: Any, d: Any, first: Point, second: Point) -> Point:
    (x1, y1, z1), (x2, y2, z2) = first, second
    xx, yy, zz = x1 * x2 % n, y1 * y2 % n, z1 * z2 % n
    square, twist = zz * zz % n, d * xx * yy % n
    under_x, under_y = square + twist, square - twist
    x, y = zz * (x1 * y2 + y1 * x2) * under_y, zz * (yy - a * xx) * under_x
    return x % n, y % n, under_x * under_y % n
