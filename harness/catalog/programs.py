"""program.yaml: a peer that times itself, and the problems that it takes."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from limbench.harness.catalog import lookup
from limbench.harness.inputs.documents import Node, read_yaml
from limbench.harness.operations import named
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.support.errors import UsageError

FILE_NAME = "program.yaml"

_LABEL = re.compile(r"[A-Za-z0-9][\w.-]*(:[\w.-]+=[\w.-]+(,[\w.-]+=[\w.-]+)*)?", re.ASCII)
_WORK_KEYS = ("params", "bindings", "constant_time", "table_bytes", "note")
"""They stand under an operation, or at the top for all."""


@dataclass(frozen=True)
class Work:
    """What a program says of one of its operations."""

    params: tuple[Params, ...]
    bindings: tuple[Binding, ...] = (Binding.RUN,)
    constant_time: bool = False
    table_bytes: int | None = None
    note: str = ""


@dataclass(frozen=True)
class ProgramManifest:
    label: str
    """The peer's name, with any knobs."""
    version: str
    command: tuple[str, ...]
    ops: Mapping[str, Work] = field(compare=False)
    on_cpu: bool = False
    takes_batch: bool = True
    directory: Path | None = None
    environment: Mapping[str, str] | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        return self.label.partition(":")[0]

    @property
    def files(self) -> list[Path]:
        """Its manifest, and whatever its command names. One that comes with limbench has none."""
        names = FILE_NAME, *self.command
        return [self.directory / name for name in names] if self.directory else []

    def has(self, settings: Mapping[str, str]) -> bool:
        own = lookup.settings_in(self.label, self.label.partition(":")[2])
        return settings.items() <= own.items()

    def rival_of(self, problem: Problem) -> Problem | None:
        """The same work, under the first of this program's bindings that competes with it."""
        work = self.ops.get(problem.op.name, Work(()))
        for params in work.params:
            own = replace(problem, params=params)
            if own.params.numbers == problem.params.numbers:
                rivals = [each for each in work.bindings if each in problem.rival_bindings]
                return replace(problem, binding=rivals[0]) if rivals else None
        return None


def load(directory: Path) -> ProgramManifest:
    directory = directory.resolve()
    keys = read_yaml(directory / FILE_NAME).fields(
        ["peer_version", "command", "ops"], ["name", "device", "takes_batch", *_WORK_KEYS]
    )
    label = keys["name"].text() if "name" in keys else directory.name
    if not _LABEL.fullmatch(label):
        raise UsageError(
            f"{directory / FILE_NAME}: the name '{label}' must be NAME or NAME:knob=value, "
            "of letters, digits and . _ -"
        )
    first, *arguments = [item.text() for item in keys["command"].items()] or [""]
    if not (file := directory / first).is_file():
        raise keys["command"].error(f"there is no file {file}; with arguments, write [file, word]")
    if not os.access(file, os.X_OK):
        raise keys["command"].error(f"{file} is not executable; `chmod +x` makes it so")
    if not (ops := keys["ops"].fields(optional=OPERATIONS)):
        raise keys["ops"].error("ops is empty")
    return ProgramManifest(
        label,
        keys["peer_version"].text(),
        (str(file), *arguments),
        {op: _work(node, keys | node.fields(optional=_WORK_KEYS)) for op, node in ops.items()},
        on_cpu="device" in keys and keys["device"].text(["gpu", "cpu"]) == "cpu",
        takes_batch="takes_batch" not in keys or keys["takes_batch"].boolean(),
        directory=directory,
    )


def _work(op: Node, keys: Mapping[str, Node]) -> Work:
    if "params" not in keys:
        raise op.error(f"{op.key} needs params, the moduli or curves that it takes")
    for key in ("params", "bindings"):
        if key in keys and not keys[key].items():
            raise keys[key].error(f"{key} is empty")
    if "table_bytes" in keys and keys["table_bytes"].count() < 0:
        raise keys["table_bytes"].error("table_bytes is negative")
    bindings = keys["bindings"].texts(Binding) if "bindings" in keys else Work.bindings
    return Work(
        tuple(map(named.modulus_at, keys["params"].separate_items())),
        tuple(map(Binding, bindings)),
        "constant_time" in keys and keys["constant_time"].boolean(),
        keys["table_bytes"].count() if "table_bytes" in keys else None,
        keys["note"].text() if "note" in keys else "",
    )
