"""Separating factors that one curve has found at once."""

from dataclasses import replace

from limbench.harness.operations.ecm import edwards, stage_two
from limbench.harness.support import guards
from limbench.harness.tools.factor.batch import Batch
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.plan import Bounds

_LONGEST_STEP = 1 << 20
"""So that Python's steps stay interruptible, and small in memory."""


def separated(part: int, find: Find, before: Batch) -> Find | None:
    """A proper divisor of `part`, all of which the curve found since it stood as in `before`.

    The curve's orders modulo two primes are seldom completed by the same prime. So that stretch is
    bisected, for a bound at which some are complete and some are not.
    """
    assert find.bounds
    d, x, y, a = (each % part for each in before.row(find.curve))
    second = find.stage == 2
    low = max(before.done, before.covered) if second else before.done
    high = find.bounds.b2 if second else find.bounds.b1
    while high - low > 1:
        guards.raise_if_abandoned()
        middle = min((low + high) // 2, low + _LONGEST_STEP)
        if second:
            divisor, point = stage_two.stage_2(part, (d, x, y, a), low, middle)[0], [x, y]
        else:
            divisor, *point = edwards.stage_1(part, (d, x, y, a), middle, low)
        if divisor == part:
            high = middle
        elif divisor == 1:
            low, (x, y) = middle, point
        else:
            bounds = Bounds(before.done, middle) if second else Bounds(middle)
            return replace(find, factor=divisor, bounds=bounds)
    return None
