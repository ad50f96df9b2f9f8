"""The lines of GMP-ECM's resume files, each a curve and the point that stage 1 left on it.

The curve is Montgomery's, B v^2 = u^3 + A u^2 + u, and the point is its u alone. On the Edwards
curve with a = A + 2 and d = A - 2, that point has y = (u - 1) / (u + 1).
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import gmpy2

from limbench.harness.abi import from_words
from limbench.harness.inputs.numbers import parse_integer, shown
from limbench.harness.inputs.text_input import open_lines
from limbench.harness.operations.ecm.params import MAX_B1
from limbench.harness.operations.ecm.suyama import Curve
from limbench.harness.support.errors import UsageError
from limbench.harness.support.version import __version__
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.plan import Source

START = "METHOD=ECM; PARAM=0; SIGMA="
START_BY_A = "METHOD=ECM; ETYPE=1; A="

_CHECKSUM_MODULUS = 4294967291
_FIELD = re.compile(r"\b(\w+)\s*=([^;]*)")
_SEEDED = re.compile(r"seed (\d{1,20}) curve (\d{1,19})")
_SUYAMA, _BY_A = "0", "A"


@dataclass(frozen=True, slots=True)
class Residue:
    n: int
    b1: int
    u: int
    family: str
    """GMP-ECM's PARAM, from 0 to 3, or A where the line gives the coefficient itself."""
    parameter: int
    seed: int | None = None
    index: int = 0

    @property
    def sigma(self) -> int:
        """0 unless the curve is Suyama's."""
        return self.parameter % self.n if self.family == _SUYAMA else 0


def parse(line: str) -> Residue:
    """ValueError says what is wrong with it."""
    fields = {name.upper(): value.strip() for name, value in _FIELD.findall(line)}
    if (method := fields.get("METHOD", "")).upper() != "ECM":
        raise ValueError(f"its method is {method}, not ECM" if method else "it is no residue")
    family = fields.get("PARAM", _SUYAMA) if "SIGMA" in fields else _BY_A
    if family not in ("0", "1", "2", "3", _BY_A) or fields.get("ETYPE", "1") != "1":
        raise ValueError("its curve is none of GMP-ECM's PARAM 0 to 3, nor Montgomery's by its A")
    names = ("B1", "X", "A" if family == _BY_A else "SIGMA")
    if missing := [name for name in ("N", *names) if name not in fields]:
        raise ValueError(f"it has no {missing[0]}")
    n, (b1, u, parameter) = _modulus(fields["N"]), (_integer(fields[name]) for name in names)
    if n < 2 or not 1 <= b1 <= MAX_B1:
        raise ValueError(f"N must be at least 2, and B1 from 1 to {MAX_B1}")
    if "PROGRAM" not in fields and not line.rstrip().endswith(";"):
        raise ValueError("it breaks off, with no ; at its end")
    checksum = _checksum(n, b1, u, parameter, 0 if family == _BY_A else int(family))
    if "CHECKSUM" in fields and _integer(fields["CHECKSUM"]) != checksum:
        raise ValueError("its checksum is wrong")
    if seeded := _SEEDED.fullmatch(fields.get("COMMENT", "")):
        return Residue(n, b1, u, family, parameter, int(seeded[1]), int(seeded[2]))
    return Residue(n, b1, u, family, parameter)


def read(path: Path) -> tuple[Source, dict[int, Residue], list[tuple[str, str]]]:
    """The residues by the numbers of their lines, and the place and the fault of each bad line."""
    digest, found, faults = hashlib.sha256(), {}, []
    with open_lines(path) as (lines, name):
        for number, line in lines:
            if (text := line.strip()).strip("; ") and not text.startswith("#"):
                digest.update(f"{number} {text}".encode())
                try:
                    found[number] = parse(text)
                except ValueError as error:
                    faults.append((f"{name}, line {number}", str(error)))
    if not found:
        cause = ": ".join(faults[0]) if faults else f"{path} is empty"
        raise UsageError(f"there is no residue to resume. {cause}")
    return Source("file", int.from_bytes(digest.digest()[:4])), found, faults


def _integer(text: str) -> int:
    try:
        return int(gmpy2.mpz(text.lower(), 16 if text[:2].lower() == "0x" else 10))
    except ValueError:
        raise ValueError(f"{shown(text)} is not an integer") from None


_modulus = lru_cache(maxsize=64)(parse_integer)


def _checksum(n: Any, b1: int, u: Any, parameter: Any, family: int = 0) -> int:
    m = _CHECKSUM_MODULUS
    return int(b1 * (n % m) * (u % m) * (parameter % m) * (family + 1) % m)


def curves_of(modulus: int, residues: dict[int, Residue]) -> tuple[Batch, dict[int, int]]:
    """Their curves modulo a divisor of N, and for the others the divisor that an inversion met.

    They have all reached the same B1.
    """
    n, curves, divisors = gmpy2.mpz(modulus), {}, {}
    for index, each in residues.items():
        over, under = _coefficient(n, each)
        u = gmpy2.mpz(each.u)
        # The x of the point would take a square root. So a and d are scaled to make it 1.
        v2 = (under * (u * u + 1) + over * u) % n
        try:
            inverse = gmpy2.invert(units := u * v2 * (u + 1) * under, n) * u
        except ZeroDivisionError:
            divisors[index] = int(gmpy2.gcd(units, n))
            continue
        scale = u * (u + 1) * under * inverse
        d, a = (int((over + sign * under) * scale % n) for sign in (-2, 2))
        y = int((u - 1) * v2 * under * inverse % n)
        curves[index] = Curve(each.sigma % modulus, (d, 1, y, a))
    return Batch.of(modulus, curves, next(iter(residues.values())).b1), divisors


def _coefficient(n: Any, residue: Residue) -> tuple[Any, Any]:
    """A, as a fraction. GMP-ECM's README defines the families."""
    sigma = gmpy2.mpz(residue.parameter)
    if residue.family == _BY_A:
        return sigma, 1
    if residue.family == _SUYAMA:
        u, v = (sigma * sigma - 5) % n, 4 * sigma
        over, under = (v - u) ** 3 * (3 * u + v), 4 * u**3 * v
    elif residue.family == "2":
        x, y, z = _multiple(n, sigma)
        s, t = (3 * x + y + 6 * z) % n, 2 * (y - 3 * z) % n
        return (t**4 - 3 * s**4 - 6 * (s * t) ** 2) % n, 4 * s**3 * t % n
    else:
        over, under = (4 * sigma**2, 2**64) if residue.family == "1" else (4 * sigma, 2**32)
    return (over - 2 * under) % n, under % n


def _multiple(n: Any, k: Any) -> tuple[Any, Any, Any]:
    """k times (-3, 3) on y^2 = x^3 + 36, in projective coordinates."""
    x, y, z = gmpy2.mpz(-3), gmpy2.mpz(3), gmpy2.mpz(1)

    def along(rise: Any, run: Any, other: Any) -> tuple[Any, Any, Any]:
        """The sum with the point whose x is other / z, on the line of that slope."""
        third = rise * rise * z - run * run * (x + other)
        return third * run % n, (rise * (x * run * run - third) - y * run**3) % n, z * run**3 % n

    for bit in k.digits(2)[1:]:
        x, y, z = along(3 * x * x, 2 * y * z, x)
        if bit == "1":
            x, y, z = along(y - 3 * z, x + 3 * z, -3 * z)
    return x, y, z


def lines_of(batch: Batch, seed: int | None) -> str:
    n, b1 = gmpy2.mpz(batch.modulus), batch.done
    ys, sigmas = (list(map(gmpy2.mpz, from_words(batch.numbers[i]))) for i in (2, 4))
    us = [(1 + y) * z % n for y, z in zip(ys, _inverses([1 - y for y in ys], n), strict=True)]
    same, lines = f"B1={b1}; N={n};", []
    for index, u, parameter in zip(batch.indices.tolist(), us, sigmas, strict=True):
        start = START if parameter else START_BY_A
        if not parameter:
            d, _, _, a = batch.row(index)
            parameter = 2 * (a + d) * gmpy2.invert(a - d, n) % n
        comment = "" if seed is None else f" COMMENT=seed {seed} curve {index};"
        lines.append(
            f"{start}{parameter}; {same} X={u:#x}; CHECKSUM={_checksum(n, b1, u, parameter)}; "
            f"PROGRAM=limbench {__version__};{comment}\n"
        )
    return "".join(lines)


def _inverses(numbers: Sequence[Any], n: Any) -> list[Any]:
    """By Montgomery's trick, with one inversion. Only at the identity is 1 - y not a unit."""
    products = list(accumulate(numbers, lambda x, y: x * y % n, initial=1))
    inverse, inverses = gmpy2.invert(products.pop(), n), []
    for number in reversed(numbers):
        inverses.append(inverse * products.pop() % n)
        inverse = inverse * number % n
    return inverses[::-1]
