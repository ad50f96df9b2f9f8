"""Medians and their bootstrap intervals. Seeded, so that the same samples give the same figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 4000
_PERCENTILES = (2.5, 97.5)


@dataclass(frozen=True)
class Estimate:
    """With a 95% interval."""

    value: float
    low: float
    high: float

    def includes(self, value: float) -> bool:
        return self.low <= value <= self.high

    def inverse(self) -> "Estimate":
        return Estimate(1 / self.value, 1 / self.high, 1 / self.low)


def median(samples: Sequence[float]) -> Estimate:
    return _estimate(float(np.median(samples)), _resampled_medians(samples, seed=0))


def ratio(numerator: Sequence[float], denominator: Sequence[float]) -> Estimate:
    resampled = _resampled_medians(numerator, seed=0) / _resampled_medians(denominator, seed=1)
    return _estimate(float(np.median(numerator) / np.median(denominator)), resampled)


def ratios(sides: Sequence[Sequence[float]]) -> list[list[Estimate]]:
    """The `ratio` of each side to each later one. A side is resampled once, and not for each."""
    middles = [float(np.median(side)) for side in sides]
    below = np.array([_resampled_medians(side, seed=1) for side in sides])
    found = []
    for index, side in enumerate(sides):
        resampled = _resampled_medians(side, seed=0) / below[index + 1 :]
        values = (middles[index] / middle for middle in middles[index + 1 :])
        lows, highs = np.percentile(resampled, _PERCENTILES, axis=1).reshape(2, -1).tolist()
        found.append(list(map(_around, values, lows, highs)))
    return found


def _resampled_medians(samples: Sequence[float], seed: int) -> NDArray[np.float64]:
    draws = np.random.default_rng(seed).choice(np.asarray(samples), (_RESAMPLES, len(samples)))
    return np.asarray(np.median(draws, axis=1))


def _estimate(value: float, resampled: NDArray[np.float64]) -> Estimate:
    return _around(value, *np.percentile(resampled, _PERCENTILES).tolist())


def _around(value: float, low: float, high: float) -> Estimate:
    return Estimate(value, min(value, low), max(value, high))
