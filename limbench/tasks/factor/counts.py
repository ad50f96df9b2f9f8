"""Exact 95% intervals from counts of rare events, which follow Poisson's law."""

from scipy.special import betaincinv, gammaincinv

from limbench.harness.support.statistics import Estimate

_TAIL = 0.025


def mean(count: int) -> Estimate:
    """Of the law that gave this count. The interval is Garwood's."""
    low = gammaincinv(count, _TAIL) if count else 0
    return Estimate(count, float(low), float(gammaincinv(count + 1, 1 - _TAIL)))


def ratio(count: int, other: int) -> Estimate:
    """Of the two means, where `other` is not 0.

    Given their sum, a count is binomial, and its share has Clopper and Pearson's interval.
    """
    low = betaincinv(count, other + 1, _TAIL) if count else 0
    high = betaincinv(count + 1, other, 1 - _TAIL)
    return Estimate(count / other, float(low / (1 - low)), float(high / (1 - high)))
