"""Experiments: named matrices of cells, declared under configs/experiments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import Cell, covering_set, expand
from limbench.harness.catalog.configurations import Configuration, Selection
from limbench.harness.catalog.measures import Measures
from limbench.harness.inputs.documents import Node, names_yaml, read_yaml
from limbench.harness.operations.curves import ledgers
from limbench.harness.operations.named import modulus_at
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Operation, Problem
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.store.hardware import DEFAULT_ARCH
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError, one_of

LONGEST_SUSTAIN = 86_400.0
_MATRIX_KEYS = ("bindings", "knobs", "blocks", "except", "peers", *Measures.KEYS)


@dataclass(frozen=True)
class Rival:
    """A peer that belongs beside a problem. Its code is looked for when the run is made."""

    wanted: str
    """NAME, or NAME:knob=value,..."""
    problem: Problem

    @property
    def name(self) -> str:
        return self.wanted.partition(":")[0]


@dataclass(frozen=True)
class Experiment:
    name: str
    path: Path
    summary: str
    measures: dict[Cell, Measures]
    rivals: dict[Rival, Measures]
    archs: list[str]
    openssl: bool
    blocks: dict[Cell, list[int]]
    """The cells that are timed in the application, with the sizes of their blocks."""
    sustain: float = 0.0
    profile: bool = False

    @property
    def cells(self) -> list[Cell]:
        return list(self.measures)


def files() -> dict[str, Path]:
    """The package's experiments and those under ./configs, which win where both have a name."""
    roots = (paths.CONFIGS, Path("configs"))
    found = (path for root in roots for path in sorted(root.glob("experiments/*")))
    return {path.stem: path for path in found if names_yaml(path.name)}


def load(name: str, arch: str = DEFAULT_ARCH) -> Experiment:
    """By its name, or by the path of its file. Open knobs suit `arch`."""
    path = Path(name) if names_yaml(name) else files()[one_of("experiment", name, files())]
    keys = read_yaml(path).fields(
        ["summary", "matrices"], [*Measures.KEYS, "archs", "openssl", "sustain", "profile"]
    )
    cells: dict[Cell, Measures] = {}
    rivals: dict[Rival, Measures] = {}
    blocks = {}
    for matrix in keys["matrices"].items():
        own = matrix.fields(["variants", "ops", "params"], _MATRIX_KEYS)
        measures = Measures().under(keys).under(own)
        for cell in _cells(own, arch):
            cells[cell] = cells.get(cell, measures) | measures
            if "blocks" in own:
                blocks[cell] = _blocks(cell, own["blocks"])
        for rival in _rivals(own):
            rivals[rival] = rivals.get(rival, measures) | measures
    if not cells:
        raise keys["matrices"].error("no variant takes what these matrices ask for")
    seconds = keys["sustain"].number() if "sustain" in keys else 0.0
    if not 0 <= seconds <= LONGEST_SUSTAIN:
        raise keys["sustain"].error(f"sustain is from 0 to {LONGEST_SUSTAIN:.0f} seconds")
    return Experiment(
        path.stem,
        path,
        keys["summary"].text(),
        cells,
        rivals,
        list(keys["archs"].texts()) if "archs" in keys else [],
        "openssl" in keys and keys["openssl"].boolean(),
        blocks,
        seconds,
        "profile" in keys and keys["profile"].boolean(),
    )


def _blocks(cell: Cell, node: Node) -> list[int]:
    sizes = sorted(set(node.integers()))
    if not sizes or sizes[0] < 1 or sizes[-1] > ledgers.MAX_TRANSACTIONS:
        raise node.error(f"a block has from 1 to {ledgers.MAX_TRANSACTIONS} transactions")
    if reason := ledgers.refusal(cell.problem.op, cell.problem.params):
        raise node.error(reason)
    return sizes


def _work(keys: dict[str, Node]) -> Iterator[tuple[Operation, Params]]:
    for params in map(modulus_at, keys["params"].separate_items()):
        yield from ((OPERATIONS[name], params) for name in keys["ops"].texts(OPERATIONS))


def _bindings(keys: dict[str, Node]) -> list[Binding]:
    return [Binding(b) for b in keys["bindings"].texts(Binding)] if "bindings" in keys else []


def _cells(keys: dict[str, Node], arch: str) -> Iterator[Cell]:
    every = "knobs" in keys and keys["knobs"].text(["default", "all"]) == "all"
    by_name = keys["variants"].texts() != ("all",)
    selections = [replace(each, arch=arch) for each in (_named(keys) if by_name else _all(keys))]
    for op, params in _work(keys):
        for selection in selections:
            cells = covering_set(_expand(selection, op, params, _bindings(keys), every))
            # A variant that is not asked for by name is left out of what it cannot do.
            yield from (c for c in cells if by_name or c.refusal() is None)


def _rivals(keys: dict[str, Node]) -> Iterator[Rival]:
    for wanted in keys["peers"].texts() if "peers" in keys else ():
        for op, params in _work(keys):
            for binding in _bindings(keys) or op.bindings[:1]:
                yield Rival(wanted, Problem(op, params, binding))


def _named(keys: dict[str, Node]) -> list[Selection]:
    if "except" in keys:
        raise keys["except"].error("except goes with `variants: all`")
    texts = keys["variants"].texts()
    try:
        return list(map(lookup.select, texts))
    except UsageError as error:
        raise keys["variants"].error(error) from None


def _all(keys: dict[str, Node]) -> list[Selection]:
    names = lookup.directories()
    left_out = keys["except"].texts(names) if "except" in keys else ()
    return [lookup.select(name) for name in names if name not in left_out]


def _expand(
    selection: Selection, op: Operation, params: Params, bindings: list[Binding], every: bool
) -> list[Cell]:
    """In each binding that is named, or else in each configuration's preferred one."""
    if bindings:
        return [c for b in bindings for c in expand(selection, op, params, [b], every=every)]
    preferred: dict[Configuration, Cell] = {}
    for cell in expand(selection, op, params, every=every):
        preferred.setdefault(cell.configuration, cell)
    return list(preferred.values())
