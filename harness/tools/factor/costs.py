"""What a curve costs: its products, and how many a second a device does in each stage."""

import json
from contextlib import suppress
from pathlib import Path

from limbench.harness.operations.ecm.params import stage_2_products
from limbench.harness.support import paths
from limbench.harness.tools.factor.plan import Bounds

_PRODUCTS_FOR_A_UNIT_OF_B1 = 11
_PRODUCTS_OF_A_SET_UP = 1000
_WEIGHT_OF_A_GUESS = 0.1
_SURE_SECONDS, _REMEMBERED_SECONDS = 1.0, 60.0


def stage_products(stage: int, start: int, end: int) -> float:
    if end <= start:
        return 0
    if stage == 1:
        return _PRODUCTS_FOR_A_UNIT_OF_B1 * (end - start)
    return stage_2_products(start, end)


def products(bounds: Bounds, ratio: float) -> float:
    """Of a whole curve, where one in stage 2 counts as `ratio` of those in stage 1."""
    first, second = stage_products(1, 0, bounds.b1), stage_products(2, bounds.b1, bounds.b2)
    return _PRODUCTS_OF_A_SET_UP + first + ratio * second


class Costs:
    """They start from a guess, and follow the launches that are timed."""

    def __init__(
        self, products_per_second: float, units: int = 1, file: Path | None = None
    ) -> None:
        """The rate is that of one of so many `units`, which work side by side.

        With a file, the two stages are told apart, and later jobs start from what this one saw.
        """
        self.units, self._file, self._has_learnt = units, file, False
        self._seconds = dict.fromkeys((1, 2), _WEIGHT_OF_A_GUESS)
        self._rates = dict.fromkeys((1, 2), products_per_second)
        if file:
            with suppress(OSError, ValueError, TypeError):
                first, second = map(float, json.loads(file.read_bytes()))
                if first > 0 and second > 0:
                    self._rates = {1: first, 2: second}
                    self._seconds = dict.fromkeys((1, 2), _SURE_SECONDS)

    def rate(self, stage: int) -> float:
        return self._rates[stage]

    @property
    def ratio(self) -> float:
        """The time of a product in stage 2 over that of one in stage 1, in steps of a quarter."""
        return max(1, round(4 * self._rates[1] / self._rates[2])) / 4 if self._is_sure else 1

    def seconds(self, bounds: Bounds) -> float:
        """For each curve of a full launch, on one unit."""
        return products(bounds, self._rates[1] / self._rates[2]) / self._rates[1]

    def learn(self, stage: int, done: float, seconds: float) -> None:
        """From a full launch, which has `done` so many products."""
        self._has_learnt = True
        before = min(self._seconds[stage], _REMEMBERED_SECONDS)
        self._seconds[stage] = before + seconds
        self._rates[stage] = (before * self._rates[stage] + done) / (before + seconds)

    def keep(self) -> None:
        if self._file and self._is_sure and self._has_learnt:
            with suppress(OSError):  # the cache may be another user's
                paths.write_text(self._file, json.dumps([self._rates[1], self._rates[2]]))

    @property
    def _is_sure(self) -> bool:
        return self._file is not None and min(self._seconds.values()) >= _SURE_SECONDS
