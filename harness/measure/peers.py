"""Others' code in our runs: a variant behind the ABI, a program, or figures in a file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from limbench.harness.catalog import lookup, manifest, programs
from limbench.harness.catalog.cells import Cell, expand
from limbench.harness.catalog.manifest import Variant
from limbench.harness.catalog.programs import ProgramManifest
from limbench.harness.inputs.numbers import parse_count, parse_real
from limbench.harness.inputs.table_input import Record, open_table
from limbench.harness.measure import openssl
from limbench.harness.measure.programs import Program
from limbench.harness.operations import named
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import operation
from limbench.harness.support.errors import UsageError, one_of

_REQUIRED = ("variant", "version", "op", "params", "ops_per_s")
_CHOICES = {
    "binding": ("run", "compile"),
    "modulus": ("shared", "each"),
    "constant_time": ("false", "true"),
    "device": ("gpu", "cpu"),
}
_FOLDER_DEPTH = 2


@dataclass
class Peer:
    """All that goes by one name. `wanted` is that name, or NAME:knob=value for a part of it."""

    name: str
    variant: Variant | None = None
    manifests: list[ProgramManifest] = field(default_factory=list)
    figures: list[dict[str, object]] = field(default_factory=list)
    """Rows for measurements.csv, from files."""

    def lacks(self, wanted: str) -> bool:
        """Whether nothing that was given has those settings. A variant judges them in `cells`."""
        labels = (str(row["variant"]) for row in self.figures)
        has_figures = any(wanted in (self.name, label) for label in labels)
        return not (self.variant or self._manifests(wanted) or has_figures)

    def cells(self, wanted: str, problem: Problem) -> list[Cell]:
        """Its variant's configurations that suit the problem best, under any rival binding."""
        if self.variant is None:
            return []
        try:
            selection = lookup.select(f"{self.variant.directory}:{wanted.partition(':')[2]}")
        except UsageError:
            if self._manifests(wanted):  # the setting is a program's
                return []
            raise
        cells = expand(selection, problem.op, problem.params, problem.rival_bindings, every=True)
        misfits = {
            cell: cell.configuration.misfits(cell.problem, selection.arch)
            for cell in cells
            if cell.refusal() is None
        }
        return [cell for cell, count in misfits.items() if count == min(misfits.values())]

    def programs(
        self, wanted: str, problem: Problem, batches: Sequence[int] = (), *, end_to_end: bool = True
    ) -> list[Program]:
        """One for each batch size. As with a cell, only the largest has a round trip."""
        found = []
        for each in self._manifests(wanted):
            sizes = batches if batches and each.takes_batch else [0]
            if rival := each.rival_of(problem):
                found += [Program(each, rival, n, end_to_end and n == max(sizes)) for n in sizes]
        return found

    def _manifests(self, wanted: str) -> list[ProgramManifest]:
        settings = lookup.settings_in(wanted, wanted.partition(":")[2])
        return [each for each in self.manifests if each.has(settings)]


def installed_openssl() -> Peer:
    return Peer("openssl", manifests=[openssl.manifest()])


def find(paths: Sequence[Path]) -> dict[str, Peer]:
    """A path is a peer's directory, a CSV file, or a folder of such."""
    found: dict[str, Peer] = {}

    def peer(label: object) -> Peer:
        name = str(label).partition(":")[0]
        return found.setdefault(name, Peer(name))

    distinct = {part.resolve(): part for given in paths for part in _parts(given)}
    for path in distinct.values():
        if not path.is_dir():
            for row in read_figures(path):
                peer(row["variant"]).figures.append(row)
        if (path / manifest.FILE_NAME).is_file():
            variant = manifest.load(path)
            _add_variant(peer(variant.name), variant)
        if (path / programs.FILE_NAME).is_file():
            program = programs.load(path)
            _add_program(peer(program.name), program)
    return found


def _parts(path: Path, depth: int = 0) -> list[Path]:
    if not path.is_dir():
        return [path] if depth == 0 or path.suffix.lower() == ".csv" else []
    if any((path / name).is_file() for name in (manifest.FILE_NAME, programs.FILE_NAME)):
        return [path]
    entries = sorted(path.glob("[!.]*")) if depth < _FOLDER_DEPTH else []
    parts = [part for entry in entries for part in _parts(entry, depth + 1)]
    if depth == 0 and not parts:
        raise UsageError(
            f"{path} holds no peer: no {manifest.FILE_NAME}, {programs.FILE_NAME} or CSV file"
        )
    return parts


def _add_variant(peer: Peer, variant: Variant) -> None:
    if variant.peer_version is None:
        raise UsageError(f"{variant.directory}: a peer's manifest must give its peer_version")
    if peer.variant:
        raise _namesakes(peer.variant.directory, variant.directory, peer.name)
    peer.variant = variant


def _add_program(peer: Peer, program: ProgramManifest) -> None:
    if peer.name in lookup.directories():
        raise UsageError(
            f"{program.directory}: {peer.name} is one of our variants; give the peer its own name"
        )
    for other in peer.manifests:
        if other.label == program.label and other.ops.keys() & program.ops.keys():
            raise _namesakes(other.directory, program.directory, program.label)
    peer.manifests.append(program)


def _namesakes(first: Path | None, second: Path | None, name: str) -> UsageError:
    return UsageError(
        f"{first} and {second} are both called {name}, so their rows could not be told apart. "
        "Rename one."
    )


def read_figures(path: Path) -> list[dict[str, object]]:
    """Rows for measurements.csv. Nothing here checked them, so none is verified."""
    with open_table(path, _REQUIRED, ["gpu", "batch", "ci_low", "ci_high", *_CHOICES]) as table:
        rows = [_row(record) for record in table]
    if not rows:
        raise UsageError(f"{path} has no figures")
    return rows


def _row(record: Record) -> dict[str, Any]:
    given: dict[str, Any] = dict(_fields(record))
    if given["variant"].partition(":")[0] in lookup.directories():
        raise record.error("variant", "that is one of our variants; give the peer its own name")
    if Binding.ITEM in operation(given["op"]).bindings and "modulus" not in given:
        raise record.error("op", "it needs a column modulus, saying `each` or `shared`")
    rate = given["ops_per_s"]
    if not given.get("ci_low", rate) <= rate <= given.get("ci_high", rate):
        raise record.error("ops_per_s", "it lies outside its own interval")
    defaults = {column: values[0] for column, values in _CHOICES.items()}
    return {**defaults, **given, "verified": False, "origin": "peer"}


def _fields(record: Record) -> Iterator[tuple[str, object]]:
    for column, text in record.cells.items():
        if not text and column not in _REQUIRED:
            continue
        try:
            if not text:
                raise ValueError("it is empty")
            if column == "params":
                modulus = named.resolve(text)
                yield from {"params": modulus.name, "bits": modulus.bits}.items()
            else:
                yield column, _value(column, text, record.table.header.delimiter)
        except (ValueError, UsageError) as error:
            raise record.error(column, error) from None


def _value(column: str, text: str, delimiter: str) -> object:
    if column in _CHOICES:
        return one_of(f"value of {column}", text.lower(), _CHOICES[column])
    if column == "op":
        return operation(text.lower()).name
    if column == "batch":
        if (batch := parse_count(text)) < 1:
            raise ValueError("a batch has at least one item")
        return batch
    if column in ("variant", "version", "gpu"):
        return text
    if delimiter == ";" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise ValueError(f"in a file with semicolons, the point of {text} may mark thousands")
    if not (rate := parse_real(text)):
        raise ValueError(f"{text!r} is not a positive number such as 61.3e9")
    return rate
