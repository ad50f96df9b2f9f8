"""What a journal's lines say of earlier jobs.

Beside GMP-ECM's lines there are two kinds of comment, which GMP-ECM passes over:

    # N: factor 59649589127497217 (prime), by curve 3 of seed 1 at B1 = 2000, sigma = 1234
    # N: curves 0 to 63 of seed 1 finished at B1 = 2000, B2 = 100000

N is the number as it was given, even where the curves ran on a cofactor.
"""

import re
from collections import defaultdict
from contextlib import suppress

from limbench.harness.tools.factor import finds, indices
from limbench.harness.tools.factor.finds import Find
from limbench.harness.tools.factor.plan import Bounds, Source
from limbench.harness.tools.factor.saved import residues
from limbench.harness.tools.factor.saved.residues import Residue

_FACTOR = re.compile(r"# (\d{1,4300}): factor (\d{1,4300}) (?:\([a-z ]*\), )?(.*)")
_FINISHED = re.compile(
    r"# (\d{1,4300}): curves (\d{1,19}) to (\d{1,19}) of (seed|sigma|file) (\d{1,4300}) "
    r"finished at B1 = ([1-9]\d{0,9})(?:, B2 = (\d{1,15}))?"
)

Finished = list[tuple[range, Bounds]]


def find_line(n: int, find: Find) -> str:
    return f"# {n}: {find}\n"


def finished_line(n: int, source: Source, curves: range, bounds: Bounds) -> str:
    return f"# {n}: curves {curves[0]} to {curves[-1]} of {source} finished at {bounds}\n"


def is_torn(line: str) -> bool:
    """Whether it is the start of a line of ours. An editor may drop the end of any line."""
    starts = (residues.START, residues.START_BY_A)
    if line.startswith(starts):
        return not re.search(r"PROGRAM=.*;$", line)
    if comment := re.fullmatch(r"#(?: \d+(?::(.*))?)?", line):
        return any(each.startswith((comment[1] or "")[:8]) for each in (" factor ", " curves "))
    return any(each.startswith(line) for each in starts)


class History:
    def __init__(self) -> None:
        self.finds: dict[int, list[Find]] = defaultdict(list)
        self.finished: dict[int, dict[Source, Finished]] = defaultdict(lambda: defaultdict(list))
        self.residues: dict[int, dict[Source, dict[int, Residue]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        """For each curve, the one with the largest B1."""
        self.seed_at_b1: dict[int, dict[int, int]] = defaultdict(dict)
        self.last_seed: int | None = None

    def note(self, line: str) -> None:
        if match := _FACTOR.fullmatch(line):
            n, factor = int(match[1]), int(match[2])
            if 1 < factor < n and n % factor == 0:
                self.finds[n].append(finds.read(factor, match[3]))
        elif (match := _FINISHED.fullmatch(line)) and int(match[2]) <= int(
            match[3]
        ) < indices.LIMIT:
            n, first, last, value, b1, b2 = (int(match[i] or 0) for i in (1, 2, 3, 5, 6, 7))
            source = Source(match[4], value)  # type: ignore[arg-type]
            self.finished[n][source].append((range(first, last + 1), Bounds(b1, b2)))
            self._note_seed(n, source, b1)
        elif line.startswith("METHOD="):
            with suppress(ValueError):  # it is another program's
                self._note_residue(residues.parse(line))

    def reached(self, n: int, source: Source) -> Finished:
        """The curves that are finished, and those that have a residue, as far as each has gone."""
        at_b1 = defaultdict(list)
        for index, residue in self.residues[n][source].items():
            at_b1[residue.b1].append(index)
        saved = [(run, Bounds(b1)) for b1, each in at_b1.items() for run in indices.runs(each)]
        return self.finished[n][source] + saved

    def b2(self, n: int, b1: int) -> int | None:
        """That of the last stage 2 after this B1."""
        every = (bounds for each in self.finished[n].values() for _, bounds in reversed(each))
        return next((each.b2 for each in every if each.b1 == b1 and each.b2), None)

    def _note_residue(self, residue: Residue) -> None:
        sources = [(Source("sigma", residue.sigma), 0)] if residue.sigma else []
        if residue.seed is not None and residue.index < indices.LIMIT:
            sources.append((Source("seed", residue.seed), residue.index))
        for source, index in sources:
            known = self.residues[residue.n][source]
            if index not in known or known[index].b1 < residue.b1:
                known[index] = residue
            self._note_seed(residue.n, source, residue.b1)

    def _note_seed(self, n: int, source: Source, b1: int) -> None:
        if source.kind == "seed":
            self.seed_at_b1[n][b1] = self.last_seed = source.value
