"""ECM's parameters: the number to factor, and the bounds of each stage."""

import hashlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import gmpy2

from limbench.harness.operations.params import Params
from limbench.harness.support.errors import UsageError

DEFAULT_B1, MAX_B1 = 8192, 2**32 - 1
MAX_B2 = 2**48 - 1
MAX_SPAN = 1 << 28
"""The furthest that one job goes, in either stage. A later job may go as far again."""

_B2_OVER_B1 = 100
_GIANT_STEPS = (6, 30, 210, 2310)


@dataclass(frozen=True)
class EcmParams(Params):
    b1: int = DEFAULT_B1
    done: int = 1
    """The bound that the points have reached already."""

    @property
    def modulus(self) -> Params:
        return Params(self.name.removesuffix(self.suffix), self.p)

    @property
    def numbers(self) -> dict[str, int]:
        return super().numbers | {"b1": self.b1, "done": self.done}

    @property
    def suffix(self) -> str:
        return _suffix(self.b1)


@dataclass(frozen=True)
class StageTwoParams(Params):
    """For the primes above `done`, up to `b2`."""

    done: int
    b2: int
    giant: int
    """The giant step."""

    @property
    def modulus(self) -> Params:
        return Params(self.name.removesuffix(self.suffix), self.p)

    @property
    def numbers(self) -> dict[str, int]:
        return super().numbers | {"done": self.done, "b2": self.b2, "giant": self.giant}

    @property
    def suffix(self) -> str:
        return _range_suffix(self.done, self.b2)


def _range_suffix(done: int, b2: int) -> str:
    return _suffix(done) + f"-to{b2}" * (b2 != _B2_OVER_B1 * done)


def _suffix(b1: int) -> str:
    return f"-b{b1}" * (b1 != DEFAULT_B1)


def bounded(params: Params, b1: int, done: int = 1) -> EcmParams:
    """Its name ends in the bound, unless that is the default."""
    if not 2 <= b1 <= MAX_B1:
        raise UsageError(f"B1 must be from 2 to {MAX_B1}, not {b1}")
    return EcmParams(params.modulus.name + _suffix(b1), params.p, b1, done)


def bounds_of(params: Params) -> EcmParams:
    """A bare modulus has the default ones."""
    if isinstance(params, StageTwoParams):
        return bounded(params, params.done)
    return params if isinstance(params, EcmParams) else bounded(params, DEFAULT_B1)


def ranged(params: Params, done: int, b2: int | None = None) -> StageTwoParams:
    """With the giant step that takes the fewest products."""
    b2 = _B2_OVER_B1 * done if b2 is None else b2
    if not 1 <= done < b2 <= MAX_B2:
        raise UsageError(f"stage 2 needs 1 <= B1 < B2 < 2^48, not B1 = {done} and B2 = {b2}")
    giant = min(_GIANT_STEPS, key=lambda step: _stepping_products(step, b2 - done))
    name = params.modulus.name + _range_suffix(done, b2)
    return StageTwoParams(name, params.p, done, b2, giant)


def range_of(params: Params) -> StageTwoParams:
    """Where it has none, the default range after its stage 1."""
    return params if isinstance(params, StageTwoParams) else ranged(params, bounds_of(params).b1)


def _stepping_products(giant: int, span: int) -> float:
    return 2 * giant + 12 * span / giant


def stage_2_products(done: int, b2: int) -> float:
    """About how many products and squares a curve takes. Stage 1 takes 11 for each unit of B1."""
    span = b2 - done
    density = 1 / math.log(max(3, done + span / 2))
    # A number is prime to 2310 once in 4.8. Two primes that make a pair share a product.
    pairs = span * density * (1 - min(1, 4.8 * density) / 2)
    return pairs + min(_stepping_products(step, span) for step in _GIANT_STEPS)


def named(text: str, resolve: Callable[[str], Params]) -> Params | None:
    """ecmN is a product of two primes with N bits.

    Any name may end in B1, as -b1024, and then in B2, as -to50000.
    """
    if match := re.fullmatch(r"ecm([4-9]\d|[1-9]\d\d|[1-7]\d\d\d|8[01]\d\d)", text.lower()):
        return Params(match[0], _seeded_composite(int(match[1])))
    if match := re.fullmatch(r"(.+?)(?:-b(\d{1,20}))?-to(\d{1,20})", text, re.IGNORECASE):
        return ranged(_unbounded(match[1], resolve), int(match[2] or DEFAULT_B1), int(match[3]))
    if match := re.fullmatch(r"(.+)-b(\d{1,20})", text, re.IGNORECASE):
        return bounded(_unbounded(match[1], resolve), int(match[2]))
    return None


def _unbounded(text: str, resolve: Callable[[str], Params]) -> Params:
    if re.search(r"-(b|to)\d+$", text, re.IGNORECASE):
        raise UsageError(
            "a name of parameters takes only one bound for each stage, as ecm280-b1024-to50000"
        )
    return resolve(text)


@cache
def _seeded_composite(bits: int) -> int:
    """Two primes, each with its two top bits set. Stored runs rely on these."""
    product = 1
    for side, length in enumerate((bits // 2, bits - bits // 2)):
        digest = hashlib.shake_256(f"limbench ecm{bits} {side}".encode()).digest(length // 8 + 1)
        start = int.from_bytes(digest, "big") % (1 << length - 3) | 3 << length - 2
        product *= int(gmpy2.next_prime(start))
    return product
