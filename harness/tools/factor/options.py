"""What a user may say about which curves run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from limbench.harness.support.errors import UsageError

_DEGENERATE_SIGMAS = (0, 1, 3, 5)


@dataclass(frozen=True)
class Options:
    """None is an option that was not given."""

    b1: int | None = None
    b2: int | None = None
    curves: int | None = None
    first: int | None = None
    seed: int | None = None
    sigma: int | None = None
    digits: int | None = None
    all_curves: bool = False
    resume: Path | None = None

    @property
    def fixed_by(self) -> str | None:
        """An option that asks for given curves at fixed bounds, and no whole factorisation."""
        return self._given("b1", "curves", "first", "sigma", "all_curves", "resume")

    def validate(self) -> None:
        if self.sigma in _DEGENERATE_SIGMAS:
            raise UsageError(f"sigma = {self.sigma} gives no curve, for any number; take 6 or more")
        if self.digits and self.fixed_by:
            raise UsageError(f"--digits chooses the curves itself, so it takes no {self.fixed_by}")
        if self.resume and (other := self._given("curves", "first", "seed", "sigma")):
            raise UsageError(f"--resume runs the file's own curves, so it takes no {other}")
        if self.b2 and self.b1 and self.b2 < self.b1:
            raise UsageError(f"B2 = {self.b2} is below B1 = {self.b1}; --b2 0 means no stage 2")

    def _given(self, *names: str) -> str | None:
        given = flags({name: getattr(self, name) for name in names})
        return given[0].partition("=")[0] if given else None


def flags(values: Mapping[str, object]) -> list[str]:
    """The options that have these values, as on a command line."""
    return [
        f"--{name.replace('_', '-')}" + f"={value}" * (value is not True)
        for name, value in values.items()
        if value is not None and value is not False
    ]
