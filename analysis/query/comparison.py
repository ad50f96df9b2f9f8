"""Two variants in one run, or two runs: how much faster, how surely, and what changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from limbench.analysis.query.selection import is_of
from limbench.analysis.runs import ratios
from limbench.analysis.runs.staleness import Sources
from limbench.analysis.runs.stored import Run, key_of, records, standing
from limbench.analysis.tables import blocks, instructions, speeds, units
from limbench.analysis.tables.text import Table
from limbench.harness.support import statistics
from limbench.harness.support.errors import UsageError
from limbench.harness.support.statistics import Estimate


@dataclass(frozen=True)
class Side:
    run: Run
    row: Any

    @property
    def name(self) -> str:
        return speeds.name_of(self.row)

    @property
    def rates(self) -> list[float]:
        """Of every round. A peer's own figure has only itself, and its interval if it gave one."""
        given = [
            self.row[column] for column in ("ci_low", "ops_per_s", "ci_high") if column in self.row
        ]
        rates = ratios.rounds_of(self.run, self.row)
        return rates or [rate for rate in given if not units.is_absent(rate)]


class Block(Side):
    """A block of the application, in one division among threads."""

    @property
    def name(self) -> str:
        return f"{self.row['variant']}, a block of {self.row['block']}, {blocks.division(self.row)}"

    @property
    def work(self) -> tuple[object, ...]:
        return *key_of(self.row), self.row["block"], self.row["threads"], self.row["piece"]


@dataclass(frozen=True)
class Pair:
    a: Side
    b: Side
    ratio: Estimate | None
    """B over A. None for two variants that did not take turns."""

    @classmethod
    def across_runs(cls, a: Side, b: Side) -> "Pair":
        """Its interval holds the noise within each run, and not the drift between them."""
        return cls(a, b, statistics.ratio(b.rates, a.rates))

    def verdict(self, threshold: float) -> str:
        """A regression is one whose whole interval lies past the threshold."""
        if self.ratio is None:
            return ratios.APART
        if self.ratio.includes(1):
            return units.NO_DIFFERENCE
        if self.ratio.high < 1 - threshold:
            return "regression"
        return "faster" if self.ratio.value > 1 else "slower"

    def ratio_cells(self) -> tuple[str, str]:
        if self.ratio is None:
            return units.ABSENT, units.ABSENT
        return f"{self.ratio.value:.3f}", f"{self.ratio.low:.3f} to {self.ratio.high:.3f}"

    def sass_changes(self) -> str:
        first, second = (side.run.sass.get(key_of(side.row)) for side in (self.a, self.b))
        if first is None or second is None:
            return units.ABSENT
        if first["sass_hash"] == second["sass_hash"]:
            return "identical"
        return instructions.summary(first, second)


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    warnings: list[str]
    broken: list[str]
    """Cells that had a speed in A, and failed in B."""

    def regressed(self, threshold: float) -> bool:
        return bool(self.broken) or any(p.verdict(threshold) == "regression" for p in self.pairs)

    def table(self, threshold: float) -> Table:
        def names(pair: Pair) -> str:
            return " -> ".join(dict.fromkeys(side.name for side in (pair.a, pair.b)))

        rows = [
            [
                *(names(pair), pair.a.row["op"], units.short(pair.a.row["params"])),
                " -> ".join(dict.fromkeys(speeds.binding_of(s.row) for s in (pair.a, pair.b))),
                *(units.rate(side.row["ops_per_s"], 4) for side in (pair.a, pair.b)),
                *pair.ratio_cells(),
                *(pair.verdict(threshold), pair.sass_changes(), pair.b.run.directory.name),
            ]
            for pair in self.pairs
        ]
        header = ["variant", "op", "params", "binding", "A", "B", "B/A", "95% interval"]
        return Table([*header, "verdict", "SASS", "run of B"], rows)


def _wanted(row: Any, ops: Sequence[str], params: Sequence[str]) -> bool:
    return row["op"] in (ops or [row["op"]]) and row["params"] in (params or [row["params"]])


def _sides(run: Run, ops: Sequence[str], params: Sequence[str]) -> list[Side]:
    rows = records(speeds.ranked(run.measurements))
    return [Side(run, row) for row in rows if _wanted(row, ops, params)]


def _blocks(run: Run, ops: Sequence[str], params: Sequence[str]) -> list[Block]:
    """A single round has no interval, and so no verdict."""
    rows = records(run.table(blocks.FILE_NAME))
    return [Block(run, row) for row in rows if _wanted(row, ops, params) and row["rounds"] > 1]


def _match(side: Side, rivals: list[Side]) -> list[Side]:
    """With the rival at the same batch size, or else the fastest."""
    same = [rival for rival in rivals if rival.row["batch"] == side.row["batch"]]
    return (same or rivals)[:1]


def _failures(run: Run, cells: set[tuple[str, ...]]) -> Iterator[str]:
    for cell in run.failures:
        if key_of(cell) in cells:
            name = f"{cell['variant']} {cell['op']} on {cell['params']}"
            yield f"{name} has become {cell['status']}, in {run.name}."


def of_runs(a: Run, b: Run, ops: Sequence[str] = (), params: Sequence[str] = ()) -> Comparison:
    before, after = ([s for s in _sides(run, ops, params) if s.row["verified"]] for run in (a, b))
    pairs = [
        Pair.across_runs(side, rival)
        for side in before
        for rival in _match(side, [each for each in after if key_of(each.row) == key_of(side.row)])
    ]
    earlier, later = ({each.work: each for each in _blocks(run, ops, params)} for run in (a, b))
    pairs += [
        Pair.across_runs(block, later[work]) for work, block in earlier.items() if work in later
    ]
    measured = {key_of(side.row) for side in (*before, *earlier.values())}
    broken = list(_failures(b, measured))
    if not pairs and not broken:
        raise UsageError(f"{a.directory} and {b.directory} have no cell in common")
    warnings = [
        f"the {title} differs: {a.manifest[key]} in A, {b.manifest[key]} in B"
        for key, title in (("gpu", "GPU"), ("toolkit", "toolkit"), ("driver", "driver"))
        if a.manifest[key] != b.manifest[key]
    ]
    return Comparison(pairs, warnings, broken)


def of_variants(
    a: str, b: str, runs: Sequence[Run], ops: Sequence[str] = (), params: Sequence[str] = ()
) -> Comparison:
    """Each problem from the newest run in which both took turns, each in its fastest setting there.

    If there is none, the newest run that has both shows their figures, and no ratio.
    """
    found: dict[tuple[str, ...], tuple[Pair, str]] = {}
    for run in reversed(runs):
        problems: dict[tuple[str, ...], list[Side]] = {}
        for side in _sides(run, ops, params):
            problem = tuple(side.row[name] for name in ("gpu", "op", "params", "modulus"))
            problems.setdefault(problem, []).append(side)
        for problem, sides in problems.items():
            ours, theirs = ([s for s in sides if is_of(s.row["variant"], name)] for name in (a, b))
            if ours and theirs and not (problem in found and found[problem][0].ratio):
                pair, refusal = _in_one_heat(ours, theirs)
                if pair.ratio or problem not in found:
                    found[problem] = pair, refusal
    if not found:
        raise UsageError(
            f"no stored run has {a} and {b} on the same problem. "
            f"Measure them together: limbench bench {a} {b}"
        )
    stale = {
        (row["run"], *key_of(row)): row["stale"]
        for row in standing(runs, Sources(), lambda run: _compared(run, a, b))
    }
    pairs, warnings, broken = [], [], []
    for pair, refusal in found.values():
        run, keys = pair.a.run, (key_of(pair.a.row), key_of(pair.b.row))
        if fallen := {key for key in keys if (run.name, *key) not in stale}:
            later = runs[runs.index(run) :]
            broken += [text for each in later for text in _failures(each, fallen)]
        else:
            pairs.append(pair)
            warnings += [f"there is no ratio where {refusal}"] * bool(refusal)
        for variant, *_ in (key for key in keys if stale.get((run.name, *key))):
            warnings.append(f"the source of {variant} has changed since {run.name}")
    if len(gpus := sorted({problem[0] for problem in found})) > 1:
        warnings.append(f"these rows come from different GPUs: {', '.join(gpus)}")
    return Comparison(pairs, list(dict.fromkeys(warnings)), list(dict.fromkeys(broken)))


def _compared(run: Run, *labels: str) -> list[dict[str, Any]]:
    return [row for row in run.measured if any(is_of(row["variant"], each) for each in labels)]


def _in_one_heat(ours: list[Side], theirs: list[Side]) -> tuple[Pair, str]:
    """The fastest of ours that met any of theirs, with the likest of those, or why none did."""
    heats = {each.row["heat"] for each in theirs if not units.is_absent(each.row["heat"])}
    side = next((each for each in ours if each.row["heat"] in heats), ours[0])
    met = [each for each in theirs if each.row["heat"] == side.row["heat"]] or theirs
    (rival,) = _match(side, [r for r in met if r.row["binding"] == side.row["binding"]] or met)
    found = ratios.between(side.run, rival.row, side.row)
    if isinstance(found, ratios.Ratio):
        return Pair(side, rival, found.estimate), ""
    return Pair(side, rival, None), found.reason
