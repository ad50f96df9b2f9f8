"""What is printed of a number: lines of text, or one of JSON."""

import json
from dataclasses import dataclass
from math import exp

from limbench.harness.tools.factor.finds import Find, described
from limbench.harness.tools.factor.search import ladder
from limbench.harness.tools.factor.search.fixed import FixedSearch
from limbench.harness.tools.factor.search.parts import Parts
from limbench.harness.tools.factor.search.whole import WholeSearch


@dataclass(frozen=True)
class Answer:
    n: int
    factors: list[int]
    """The primes, ascending, each as often as it divides n."""
    composites: list[int]
    """The rest of n, in the same way."""
    finds: list[Find]
    curves: int
    """How many have finished."""
    lines: list[str]

    def text(self) -> str:
        return "\n".join(f"{self.n}{line}" for line in self.lines)

    def json(self) -> str:
        parts = {"factors": self.factors, "composites": self.composites}
        record = {"n": str(self.n)} | {key: list(map(str, each)) for key, each in parts.items()}
        return json.dumps(record | {"finds": list(map(_record, self.finds)), "curves": self.curves})


def _record(find: Find) -> dict[str, object]:
    record: dict[str, object] = {"factor": str(find.factor), "method": find.method}
    if find.source is None:
        return record
    return record | {
        "curve": find.curve,
        "seed": str(find.source.value) if find.source.kind == "seed" else None,
        "sigma": None if find.sigma is None else str(find.sigma),
        "stage": find.stage,
        "b1": find.bounds.b1 if find.bounds else None,
        "b2": find.bounds.b2 if find.bounds else None,
    }


def at_a_glance(parts: Parts) -> Answer:
    """Of a number that a search at fixed bounds leaves alone."""
    lines = [f": {f}" for f in parts.finds if f.power or f.method == "trial division"]
    return _answer(parts, parts.finds, 0, lines or [": probable prime"])


def of_fixed(search: FixedSearch) -> Answer:
    """A line for each factor, or one that says why there is none."""
    hint = f"; {search.failures} met every factor at once, so try a smaller B1"
    none = f": no factor in {search}" + hint * bool(search.failures)
    lines = [f": {find}" for find in search.finds] or [none]
    return _answer(search.parts, list(search.finds), search.tally.total(), lines)


def of_whole(parts: Parts, search: WholeSearch | None = None) -> Answer:
    """A line for each part, and their product."""
    tally = search.tally if search else {}
    finds, curves = list(parts.finds), sum(tally.values())
    if parts.n in parts.primes:
        return _answer(parts, finds, curves, [": probable prime"])
    how = {find.factor: find.how for find in reversed(finds)}
    powers = sorted(parts.primes.items()) + sorted(parts.composites.items())
    lines = [f": {described(p)}, {how.get(p, 'the cofactor')}" for p, _ in powers if p < parts.n]
    if search and parts.composites:
        digits = search.digits_sought
        missed = exp(-ladder.effort(digits, tally))
        which = "no further factor" if lines else "no factor"
        lines.append(
            f": {which} in {curves} curves, "
            f"which miss one of {digits} digits with chance {missed:.0%}"
        )
    if parts.n not in parts.composites:
        lines.append(" = " + " * ".join(f"{p}^{k}" if k > 1 else str(p) for p, k in powers))
    return _answer(parts, finds, curves, lines)


def _answer(parts: Parts, finds: list[Find], curves: int, lines: list[str]) -> Answer:
    parts.require_product()
    primes, composites = (
        [part for part, k in sorted(powers.items()) for _ in range(k)]
        for powers in (parts.primes, parts.composites)
    )
    return Answer(parts.n, primes, composites, finds, curves, lines)
