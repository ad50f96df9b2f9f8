"""variant.yaml: what a variant is, what it takes, and its knobs."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from limbench.harness.catalog.knobs import Knob, Value, read_knob, read_specific_to, read_value
from limbench.harness.catalog.limits import LIMIT_KEYS, Limits, read_limits
from limbench.harness.inputs.documents import Node, read_yaml
from limbench.harness.operations.params import MAX_BITS
from limbench.harness.operations.registry import OPERATIONS
from limbench.harness.support.errors import UsageError

FILE_NAME = "variant.yaml"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")
_CPP_NAME = re.compile(r"[A-Za-z_]\w*(::[A-Za-z_]\w*)*", re.ASCII)


@dataclass(frozen=True)
class Variant:
    name: str
    directory: Path
    summary: str = field(compare=False)
    citation: str = field(compare=False)
    source: Path = field(compare=False)
    field_template: str | None = field(compare=False)
    algorithm_namespace: str | None = field(compare=False)
    device: str = field(compare=False)
    """gpu, cpu, or opencl: a library for the host, whose knob `device` says where it computes."""
    ops: dict[str, Value] = field(compare=False)
    limits: Limits = field(compare=False)
    knobs: dict[str, Knob] = field(compare=False)
    constant_time: bool = field(compare=False)
    cofactors: bool = field(compare=False)
    """Whether it tests points for the generator's group, as a curve with a cofactor needs."""
    include_dirs: tuple[Path, ...] = field(compare=False)
    flags: tuple[str, ...] = field(compare=False)
    libraries: tuple[str, ...] = field(compare=False)
    specific_to: tuple[str, ...] = field(compare=False)
    peer_version: str | None = field(compare=False)

    @property
    def on_gpu(self) -> bool:
        """Whether it is CUDA code."""
        return self.device == "gpu"

    @property
    def backends(self) -> tuple[str, ...]:
        return self.limits.backends

    def source_of(self, op: str) -> Path:
        return self.ops.get(op, Value()).source or self.source

    def as_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "summary": self.summary,
            "citation": self.citation,
            "ops": list(self.ops),
            "knobs": {name: list(knob.values) for name, knob in self.knobs.items()},
            "max_bits": self.limits.widest,
            "constant_time": self.constant_time,
            "device": self.device,
            "path": str(self.directory),
        }


def load(directory: Path) -> Variant:
    directory = directory.resolve()
    if not _NAME.fullmatch(directory.name):
        raise UsageError(
            f"{directory}: a variant is named after its directory, "
            "so that name may have only letters, digits and . _ -"
        )
    root = read_yaml(directory / FILE_NAME)
    keys = root.fields(
        ["summary", "source", "ops", "constant_time"],
        [
            *("citation", "field", "algorithm", "device", "knobs", "cofactors", *LIMIT_KEYS),
            *("include_dirs", "flags", "libraries", "specific_to", "peer_version"),
        ],
    )

    def text(key: str) -> str | None:
        return keys[key].text() if key in keys else None

    def texts(key: str) -> tuple[str, ...]:
        return tuple(item.text() for item in keys[key].items()) if key in keys else ()

    if "field" in keys and "algorithm" in keys:
        raise keys["algorithm"].error("a variant is a field or an algorithm, not both")
    for key in ("field", "algorithm"):
        if key in keys and not _CPP_NAME.fullmatch(keys[key].text()):
            raise keys[key].error(f"{key} must be a C++ name, such as mine::Field")
    for key, gap in (("ops", r"[\s,]"), ("libraries", r"[\s,]"), ("flags", r"\s-")):
        if key in keys and keys[key].is_scalar and re.search(gap, keys[key].node.value):
            raise keys[key].error(f"{key} needs a list, as [one, another]")
    ops = keys["ops"].fields(optional=OPERATIONS)
    if not ops:
        raise keys["ops"].error("ops is empty")
    knobs = keys["knobs"].entries() if "knobs" in keys else {}
    device = keys["device"].text(["gpu", "cpu", "opencl"]) if "device" in keys else "gpu"
    if device == "opencl" and "device" not in knobs:
        raise keys["device"].error("an OpenCL variant needs a knob `device`, of gpu or cpu")
    return Variant(
        name=directory.name,
        directory=directory,
        summary=keys["summary"].text(),
        citation=text("citation") or "",
        source=_source(directory, keys["source"]),
        field_template=text("field"),
        algorithm_namespace=text("algorithm"),
        device=device,
        ops={name: _operation(name, node, directory) for name, node in ops.items()},
        limits=read_limits(keys, MAX_BITS),
        knobs={name: read_knob(name, node) for name, node in knobs.items()},
        constant_time=keys["constant_time"].boolean(),
        cofactors="cofactors" in keys and keys["cofactors"].boolean(),
        include_dirs=tuple((directory / path).resolve() for path in texts("include_dirs")),
        flags=texts("flags"),
        libraries=texts("libraries"),
        specific_to=read_specific_to(keys),
        peer_version=text("peer_version"),
    )


def _source(directory: Path, node: Node) -> Path:
    source = directory / node.text()
    if not source.is_file():
        raise node.error(f"there is no file {source}")
    if not source.is_relative_to(directory) or '"' in node.text():
        raise node.error("source must be a plain path from the variant's directory")
    return source


def _operation(name: str, node: Node, directory: Path) -> Value:
    value, own = read_value(name, node, ["source"]), node.entries().get("source")
    return replace(value, source=_source(directory, own) if own else None)
