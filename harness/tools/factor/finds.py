"""A divisor and how it was found, as a record and in words."""

import re
from dataclasses import dataclass
from typing import Literal

import gmpy2

from limbench.harness.tools.factor.plan import Bounds, Source

_BY_A_CURVE = re.compile(
    r"(?:by|in the set-up of) (?:the curve|curve (?P<curve>\d{1,20}) of (?P<kind>seed|file) "
    r"(?P<value>\d{1,20}))(?: in stage 2)?"
    r"(?: at B1 = (?P<b1>\d{1,10})(?:, B2 = (?P<b2>\d{1,15}))?)?"
    r"(?:, sigma = (?P<sigma>\d{1,4300}))?"
)


@dataclass(frozen=True)
class Find:
    factor: int
    """A curve may also find the whole modulus."""
    method: Literal["trial division", "perfect power", "rho", "ecm", "saved"]
    power: int = 0
    """The exponent, where the number itself is the perfect power, and not just a part of it."""
    source: Source | None = None
    curve: int = 0
    sigma: int | None = None
    bounds: Bounds | None = None
    """As far as the curve had gone. None if its set-up found the factor."""

    @property
    def stage(self) -> int:
        """0 is the set-up."""
        return 0 if self.bounds is None else 2 if self.bounds.b2 else 1

    @property
    def how(self) -> str:
        if self.power:
            return f"as it is the perfect power {self.factor}^{self.power}"
        if self.source is None:
            return {
                "trial division": "by trial division",
                "perfect power": "the root of a cofactor",
                "rho": "by Pollard's rho",
                "saved": "as the saved file says",
            }[self.method]
        alone = self.source.kind == "sigma"
        curve = "the curve" if alone else f"curve {self.curve} of {self.source}"
        stage = " in stage 2" * (self.stage == 2)
        how = f"by {curve}{stage} at {self.bounds}" if self.bounds else f"in the set-up of {curve}"
        return how + (f", sigma = {self.sigma}" if self.sigma is not None else "")

    def __str__(self) -> str:
        return f"{described(self.factor)}, {self.how}"


def described(factor: int) -> str:
    """GMP's test has no exception below 2^64."""
    prime = "probable prime" if factor >> 64 else "prime"
    return f"factor {factor} ({prime if gmpy2.is_prime(factor) else 'composite'})"


def read(factor: int, how: str) -> Find:
    """The find whose `how` this is."""
    if not (match := _BY_A_CURVE.fullmatch(how)):
        return Find(factor, "saved")
    sigma = int(match["sigma"]) if match["sigma"] else None
    if match["kind"]:
        source = Source("seed" if match["kind"] == "seed" else "file", int(match["value"]))
    else:
        source = Source("sigma", sigma or 0)
    bounds = Bounds(int(match["b1"]), int(match["b2"] or 0)) if match["b1"] else None
    return Find(factor, "ecm", 0, source, int(match["curve"] or 0), sigma, bounds)
