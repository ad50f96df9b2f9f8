"""Millions of distinct points and valid signatures, for a timed launch.

A multiplication for each would take hours. So the points are a walk, k + i step times the
generator, whose additions share their inversions; and a signature is made backwards, by solving for
its digest. They are made on every core, once for each command, and kept in temporary files.
"""

import os
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import gmpy2
import numpy as np

from limbench.harness.abi import to_words
from limbench.harness.operations.curves.weierstrass import Curve
from limbench.harness.operations.problems import Operation
from limbench.harness.support import paths
from limbench.harness.support.processes import across_cores

_STRIDE = 256
_PIECE = 1 << 14

_made: dict[tuple[str, Curve], tuple[int, list[Path]]] = {}


def is_needed(op: Operation) -> bool:
    """Whether its items hold a point, whole or in part."""
    return bool(op.points) or not {"x", "r"}.isdisjoint(op.inputs)


def columns(op: Operation, curve: Curve, words: int, count: int) -> dict[int, Path]:
    """The files of the columns that cannot be random, by their position."""
    if not is_needed(op):
        return {}
    first = op.inputs.index(op.points[0][0]) if op.points else 0
    kind, width = "points" if first else op.name, len(op.inputs) - first
    if _made.get((kind, curve), (0,))[0] < count:
        size = max(_STRIDE, 1 << (count - 1).bit_length())
        _made[kind, curve] = size, _make(kind, curve, (width, size, words))
    return dict(enumerate(_made[kind, curve][1], first))


def _make(kind: str, curve: Curve, shape: tuple[int, int, int]) -> list[Path]:
    width, count, words = shape
    directory = paths.temporary_directory()
    files = [directory / f"{column}.npy" for column in range(width)]
    for file in files:
        np.lib.format.open_memmap(file, "w+", np.uint32, (count, words))
        with file.open("r+b") as sparse:  # or a full disk would be a bus error in `_fill`
            os.posix_fallocate(sparse.fileno(), 0, file.stat().st_size)
    pieces = [(kind, curve, files, at, min(count, _PIECE)) for at in range(0, count, _PIECE)]
    across_cores(_fill, pieces)
    return files


def _fill(kind: str, curve: Curve, files: list[Path], start: int, count: int) -> None:
    rows = _rows(kind, curve, random.Random(start))
    values = zip(*(next(rows) for _ in range(count)), strict=True)
    for file, column in zip(files, values, strict=True):
        stored = np.load(file, mmap_mode="r+")
        stored[start : start + count] = to_words(list(map(int, column)), stored.shape[1])


def _rows(kind: str, curve: Curve, rng: random.Random) -> Iterator[tuple[Any, ...]]:
    n, walk = gmpy2.mpz(curve.n), _walk(curve, rng)

    def scalar() -> Any:
        return rng.getrandbits(curve.n.bit_length() + 8) % n

    for d, x, y in walk:
        if kind == "points":
            yield x, y
        elif kind == "decompress":
            yield x, y % 2
        elif kind == "ecdsa-recover":
            e, r, s = scalar(), x % n, scalar()
            if r and s and s * d % n != e:
                yield e, r, s, curve.recovery_id((x, y))
        elif kind == "point-add":
            yield x, y, *next(walk)[1:]
        elif kind == "schnorr-verify":
            (k, r, nonce_y), e = next(walk), scalar()
            yield x, e, r, ((-k if nonce_y % 2 else k) + e * (-d if y % 2 else d)) % n
        elif kind == "ecdsa-verify":
            k, nonce_x, _ = next(walk)
            r, s = nonce_x % n, scalar()
            if r and s:
                yield x, y, (s * k - r * d) % n, r, s
        else:
            (k, nonce_x, _), free = next(walk), scalar()
            s = (k - free * d) % n
            r = (free - s) % n
            if r and s and free:
                yield x, y, (r - nonce_x) % n, r, s


@cache
def _steps(curve: Curve) -> list[tuple[Any, Any, Any]]:
    """The first multiples of one point, each with its logarithm."""
    step = random.Random(curve.n).randrange(1, curve.n)
    points = [curve.multiply(step)]
    while len(points) < min(_STRIDE, curve.n - 1):
        points.append(curve.add(points[-1], points[0]))
    return [(gmpy2.mpz(step * i), gmpy2.mpz(x), gmpy2.mpz(y)) for i, (x, y) in enumerate(points, 1)]


def _walk(curve: Curve, rng: random.Random) -> Iterator[tuple[Any, Any, Any]]:
    """Finite points without end, each after its logarithm."""
    p, k = gmpy2.mpz(curve.p), rng.randrange(1, curve.n)
    x0, y0 = map(gmpy2.mpz, curve.multiply(k))
    while True:
        yield k, x0, y0
        steps = [step for step in _steps(curve) if step[1] != x0]
        products = [gmpy2.mpz(1)]
        for _, x1, _ in steps:
            products.append(products[-1] * (x1 - x0) % p)
        inverse, found = gmpy2.invert(products.pop(), p), []
        for offset, x1, y1 in reversed(steps):
            slope = (y1 - y0) * inverse * products.pop() % p
            inverse = inverse * (x1 - x0) % p
            x = (slope * slope - x0 - x1) % p
            found.append((k + offset, x, (slope * (x0 - x) - y0) % p))
        yield from found[1:]
        if found:
            k, x0, y0 = found[0]
