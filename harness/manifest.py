"""variant.yaml: what a variant is, what it takes, and its knobs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from limbench.harness import params
from limbench.harness.documents import Node, read_yaml
from limbench.harness.errors import UsageError
from limbench.harness.numbers import words_for
from limbench.harness.operations import OPERATIONS, Binding, Problem

FILE_NAME = "variant.yaml"
BACKENDS = ("host", "cuda")

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")
_KNOB_WORD = re.compile(r"[a-z][a-z0-9-]*")
_CPP_NAME = re.compile(r"[A-Za-z_]\w*(::[A-Za-z_]\w*)*", re.ASCII)
_LIMIT_KEYS = ("min_bits", "max_bits", "moduli", "a", "bindings", "backends")


@dataclass(frozen=True)
class Limits:
    """What a variant, one of its operations, or one value of a knob is confined to."""

    min_bits: int = 2
    max_bits: int = params.MAX_BITS
    moduli: tuple[params.Params, ...] = ()
    bindings: tuple[str, ...] = tuple(Binding)
    a: tuple[int, ...] = ()
    """The values that a curve's coefficient may have; any, if there are none."""
    backends: tuple[str, ...] = BACKENDS

    @property
    def widest(self) -> int:
        return max((known.bits for known in self.moduli), default=self.max_bits)

    def __str__(self) -> str:
        names = " ".join(known.name for known in self.moduli)
        moduli = f"the moduli {names}" if names else f"moduli of up to {self.max_bits} bits"
        return moduli + f"; curves with a = {' or '.join(map(str, self.a))}" * bool(self.a)

    def refusal(self, problem: Problem, backend: str | None = None) -> str | None:
        """Why the problem lies outside, worded to follow the name of what is confined."""
        bits, curve = problem.params.bits, problem.params.curve
        if self.moduli and all(known.p != problem.params.p for known in self.moduli):
            return f"takes only {', '.join(known.name for known in self.moduli)}"
        if bits > self.max_bits:
            return f"takes moduli of at most {self.max_bits} bits, and this one has {bits}"
        widest = bits if self.moduli else self.max_bits
        if curve and problem.params.words > words_for(widest):
            return (
                f"takes orders of at most {32 * words_for(widest)} bits, "
                f"and this curve's has {curve.n.bit_length()}"
            )
        if bits < self.min_bits:
            return f"takes moduli of at least {self.min_bits} bits, and this one has {bits}"
        if self.a and curve and all((a - curve.a) % curve.p for a in self.a):
            return f"takes only curves with a = {' or '.join(map(str, self.a))}"
        if problem.binding not in self.bindings:
            return f"takes the binding {' or '.join(self.bindings)}, not {problem.binding}"
        if backend and backend not in self.backends:
            return f"has no {backend} back end"
        return None


@dataclass(frozen=True)
class Value:
    """What a manifest says of an operation, or of one value of a knob."""

    limits: Limits = Limits()
    number: int | None = None
    """What the source sees, if the knob is a number."""
    constant_time: bool = True
    source: Path | None = None
    """An operation's own file, in place of the variant's."""


@dataclass(frozen=True)
class Knob:
    summary: str
    values: dict[str, Value]
    """In order of preference: the default is the first that takes the problem."""
    ops: tuple[str, ...] = tuple(OPERATIONS)
    numbers: range = range(0)
    """Further values, which can be asked for but are not swept."""
    takes_field: bool = False
    """Whether any field variant is a value."""
    ruled_out: dict[str, str] = field(default_factory=dict)
    """Values that someone might expect, each with the reason why it cannot work."""
    without_gpu: tuple[str, ...] = ()
    """The values that `eval` prefers on the host back end, where lanes are slow."""

    @property
    def offer(self) -> str:
        """Its values, and then those that are not swept."""
        span = f" (or {self.numbers[0]} to {self.numbers[-1]})" if self.numbers else ""
        return "|".join(self.values) + span + " (or any field)" * self.takes_field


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
    include_dirs: tuple[Path, ...] = field(compare=False)
    flags: tuple[str, ...] = field(compare=False)
    libraries: tuple[str, ...] = field(compare=False)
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
            *("citation", "field", "algorithm", "device", "knobs", *_LIMIT_KEYS),
            *("include_dirs", "flags", "libraries", "peer_version"),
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
        limits=_limits(keys),
        knobs={name: _knob(name, node) for name, node in knobs.items()},
        constant_time=keys["constant_time"].boolean(),
        include_dirs=tuple((directory / path).resolve() for path in texts("include_dirs")),
        flags=texts("flags"),
        libraries=texts("libraries"),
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
    value, own = _value(name, node, ["source"]), node.entries().get("source")
    return replace(value, source=_source(directory, own) if own else None)


def _limits(keys: dict[str, Node]) -> Limits:
    default = Limits()
    return Limits(
        keys["min_bits"].integer() if "min_bits" in keys else default.min_bits,
        keys["max_bits"].integer() if "max_bits" in keys else default.max_bits,
        tuple(map(modulus_at, keys["moduli"].items())) if "moduli" in keys else (),
        keys["bindings"].texts(Binding) if "bindings" in keys else default.bindings,
        tuple(item.integer() for item in keys["a"].items()) if "a" in keys else (),
        keys["backends"].texts(BACKENDS) if "backends" in keys else BACKENDS,
    )


def modulus_at(node: Node) -> params.Params:
    text = node.text()
    try:
        return params.resolve(text)
    except UsageError as error:
        raise node.error(error) from None


def _knob(name: str, node: Node) -> Knob:
    if not _KNOB_WORD.fullmatch(name):
        raise node.error(f"the knob '{name}' needs a name of lower-case letters, digits and -")
    keys = node.fields(["summary", "values"], ["ops", "range", "type", "ruled_out", "without_gpu"])
    takes_field = "type" in keys and keys["type"].text(["field"]) == "field"
    values = {text: _value(text, item) for text, item in keys["values"].entries().items()}
    numeric = {value.number is not None for value in values.values()}
    if len(numeric) != 1:
        raise keys["values"].error("a knob needs values that are all numbers or all words")
    numbers = range(0)
    if "range" in keys:
        ends = [end.integer() for end in keys["range"].items()]
        if len(ends) != 2 or numeric != {True}:
            raise keys["range"].error("range is [lowest, highest], for a knob of numbers")
        numbers = range(ends[0], ends[1] + 1)
    ops = keys["ops"].texts(OPERATIONS) if "ops" in keys else tuple(OPERATIONS)
    ruled_out = keys["ruled_out"].entries() if "ruled_out" in keys else {}
    reasons = {value: reason.text() for value, reason in ruled_out.items()}
    on_host = keys["without_gpu"].texts(values) if "without_gpu" in keys else ()
    return Knob(keys["summary"].text(), values, ops, numbers, takes_field, reasons, on_host)


def _value(text: str, node: Node, more_keys: Sequence[str] = ()) -> Value:
    keys = node.fields(optional=[*_LIMIT_KEYS, "number", "constant_time", *more_keys])
    number = keys["number"].integer() if "number" in keys else None
    if re.fullmatch(r"[0-9]{1,9}", text):
        number = int(text)
    elif not _KNOB_WORD.fullmatch(text):
        raise node.error(
            f"the value '{text}' must be a number, or lower-case letters, digits and -"
        )
    constant_time = "constant_time" not in keys or keys["constant_time"].boolean()
    return Value(_limits(keys), number, constant_time)
