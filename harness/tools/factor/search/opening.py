"""From a number and the options to the search that they ask for."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from limbench.harness.operations.ecm.params import DEFAULT_B1
from limbench.harness.tools.factor.options import Options
from limbench.harness.tools.factor.plan import Bounds, Plan, Source
from limbench.harness.tools.factor.saved.journal import Journal
from limbench.harness.tools.factor.saved.residues import Residue
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.fixed import FixedSearch
from limbench.harness.tools.factor.search.parts import Parts
from limbench.harness.tools.factor.search.whole import WholeSearch

_DEFAULT_CURVES = 1 << 16


@dataclass(frozen=True)
class Resumed:
    """The lines of a resume file that have one number, and are to go to one B1."""

    file: Source
    b1: int
    residues: dict[int, Residue]


@dataclass(frozen=True)
class Opener:
    options: Options
    journal: Journal
    ratio: Callable[[int, int], float]
    """`Costs.ratio` on the device that would give a number so many curves."""
    random_seed: int = field(default_factory=lambda: secrets.randbits(32))

    def search(self, parts: Parts, resumed: Resumed | None) -> FixedSearch | WholeSearch:
        options, n = self.options, parts.n
        if not options.fixed_by:
            return WholeSearch(parts, self.journal, self._seed(n, None), options.digits, options.b2)
        b1, first = options.b1 or DEFAULT_B1, options.first or 0
        curves, residues = range(first, first + (options.curves or _DEFAULT_CURVES)), None
        if resumed:
            source, b1, residues = resumed.file, resumed.b1, resumed.residues
        elif options.sigma is not None:
            source, curves = Source("sigma", options.sigma % n), range(1)
        else:
            source = Source("seed", self._seed(n, b1))
        bounds = self._bounds(n, b1, len(residues or curves))
        plan = Plan(source, curves, bounds, stops_at_a_factor=not options.all_curves)
        return FixedSearch(parts, self.journal, plan, residues)

    def _bounds(self, n: int, b1: int, curves: int) -> Bounds:
        """A saved job keeps its B2, though the costs that are measured may have changed."""
        history = self.journal.history
        b2 = history.b2(n, b1) if self.options.b2 is None else self.options.b2
        if b2 is not None or (history.finds[n] and not self.options.all_curves):
            return Bounds(b1, b2 or 0)
        return ladder.with_best_b2(b1, self.ratio(n, curves))

    def _seed(self, n: int, b1: int | None) -> int:
        seeds = (self.options.seed, self.journal.seed(n, b1), self.random_seed)
        return next(each for each in seeds if each is not None)
