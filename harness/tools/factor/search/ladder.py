"""The bounds that find factors of a given size soonest.

The *effort* for a size is the number of such factors that the curves so far would find on average,
had the number any to find. After an effort E, one is missed with chance exp(-E). A size is done at
E = 1, as in GMP-ECM's tables and yafu's t-levels.
"""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from math import ceil, inf

from limbench.harness.operations.ecm import chance
from limbench.harness.tools.factor import costs
from limbench.harness.tools.factor.plan import Bounds

MOST_DIGITS = 100

_STEP = 5
_B1S = [m * 10**e for e in range(1, 9) for m in (10, 15, 20, 30, 50, 70) if m * 10**e < 2**32]
_B2_OVER_B1 = (0, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500)
_USUAL_B2_OVER_B1 = 70
_HOPELESS = 1e-30

Tally = Mapping[Bounds, float]
"""How many curves have run at each pair of bounds."""


def success(digits: int, bounds: Bounds) -> float:
    return chance.of_digits(digits, bounds.b1, bounds.b2)


def effort(digits: int, tally: Tally) -> float:
    return sum(count * success(digits, bounds) for bounds, count in tally.items())


def level(tally: Tally, last: int | None = None) -> int | None:
    """The least size that is not done: 10, 15, 20 and so on, up to the last. None after that."""
    sizes = [*range(2 * _STEP, last or MOST_DIGITS, _STEP), last or MOST_DIGITS]
    return next((digits for digits in sizes if effort(digits, tally) < 1), None)


def curves_left(digits: int, bounds: Bounds, tally: Tally) -> int:
    return max(1, ceil((1 - effort(digits, tally)) / success(digits, bounds)))


@cache
def rung(digits: int, ratio: float, room: int = 1, b2: int | None = None) -> Bounds:
    """Those that do a size soonest, where curves come `room` at a time.

    A GPU has room for more curves than the best B1 needs, and then a smaller B1 is quicker.
    `ratio` is as in `costs.products`, and `b2` is one that the user has set.
    """

    def time(bounds: Bounds) -> float:
        each = room * success(digits, bounds)
        return costs.products(bounds, ratio) * ceil(1 / each) if each > _HOPELESS else inf

    if b2 is not None:
        return min((Bounds(b1, b2) for b1 in _B1S), key=time)
    usual = min(_B1S, key=lambda b1: time(Bounds(b1, _USUAL_B2_OVER_B1 * b1)))
    near = _B1S[max(0, _B1S.index(usual) - 1) : _B1S.index(usual) + 2]
    return min((Bounds(b1, times * b1) for b1 in near for times in _B2_OVER_B1), key=time)


@cache
def size_for(b1: int) -> int:
    """The digits of the factors that this B1 suits best."""
    sizes = range(_STEP, MOST_DIGITS)
    return _STEP + bisect_left(sizes, min(b1, _B1S[-1]), key=lambda digits: rung(digits, 1).b1)


@cache
def with_best_b2(b1: int, ratio: float) -> Bounds:
    """The B2 that finds most factors an hour, of the size that B1 suits."""
    return max(
        (Bounds(b1, times * b1) for times in _B2_OVER_B1),
        key=lambda bounds: success(size_for(b1), bounds) / costs.products(bounds, ratio),
    )
