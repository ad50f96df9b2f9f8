"""Finding variants, and turning NAME:knob=value into configurations."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from limbench.harness import manifest, paths
from limbench.harness.errors import UsageError, one_of, unknown
from limbench.harness.knobs import Knob, Value
from limbench.harness.manifest import Variant
from limbench.harness.operations import Problem


def directories() -> dict[str, Path]:
    """The package's variants and those under ./variants, which win where both have a name."""
    found = {
        file.parent.name: file.parent
        for root in (paths.VARIANTS, Path("variants"))
        for file in root.glob(f"*/{manifest.FILE_NAME}")
    }
    return dict(sorted(found.items()))


def find(name: str) -> Variant:
    """By its name, or by the path of a directory anywhere."""
    known = directories()
    if name in known:
        return manifest.load(known[name])
    if name and (Path(name) / manifest.FILE_NAME).is_file():
        return manifest.load(Path(name))
    if Path(name).suffix and Path(name).is_file():
        raise UsageError(f"{name} is a file; a variant goes by its directory, {Path(name).parent}")
    place = Path(name) if "/" in name else Path("variants", name)
    if "/" in name or (name and place.is_dir()):
        raise UsageError(f"{name} is not a variant: there is no {place / manifest.FILE_NAME}")
    raise unknown("variant", name, known)


@dataclass(frozen=True)
class Configuration:
    """A variant with every knob set that bears on the operation."""

    variant: Variant
    settings: tuple[tuple[str, "str | Configuration"], ...]

    @property
    def label(self) -> str:
        settings = ",".join(self._flat())
        return f"{self.variant.name}:{settings}" if settings else self.variant.name

    @property
    def device(self) -> str:
        """Where it computes: gpu or cpu."""
        own = self.variant.device
        return str(dict(self.settings)["device"]) if own == "opencl" else own

    @property
    def fields(self) -> list["Configuration"]:
        return [value for _, value in self.settings if isinstance(value, Configuration)]

    def constant_time(self, op: str) -> bool:
        return (
            self.variant.constant_time
            and self.variant.ops.get(op, Value()).constant_time
            and all(value.constant_time for _, value in self.values())
            and all(field.constant_time(op) for field in self.fields)
        )

    def values(self) -> Iterator[tuple[str, Value]]:
        """Each knob that is not a field, with what the manifest says of its value."""
        for name, text in self.settings:
            if isinstance(text, str):
                declared = self.variant.knobs[name].values.get(text)
                yield name, declared or Value(number=int(text))

    def refusal(
        self, problem: Problem, backend: str | None = None, *, beneath: bool = False
    ) -> str | None:
        """Why it cannot take the problem. A field beneath an algorithm need not list the op."""
        variant, op = self.variant, problem.op.name
        if op not in variant.ops and not beneath:
            return f"{variant.name} has no {op}; it has {', '.join(variant.ops)}"
        if problem.binding not in problem.op.bindings:
            return f"{op} takes the binding {' or '.join(problem.op.bindings)}"
        if reason := problem.op.family.refusal(problem):
            return reason
        confined = [(variant.name, variant.limits)]
        if op in variant.ops:
            confined.append((f"{op} in {variant.name}", variant.ops[op].limits))
        settings = dict(self.settings)
        confined += [(f"{variant.name}:{k}={settings[k]}", v.limits) for k, v in self.values()]
        for subject, limits in confined:
            if reason := limits.refusal(problem, backend if variant.on_gpu else None):
                return f"{subject} {reason}"
        return next(
            filter(None, (f.refusal(problem, backend, beneath=True) for f in self.fields)), None
        )

    def _flat(self, prefix: str = "") -> Iterator[str]:
        for name, value in self.settings:
            if isinstance(value, str):
                yield f"{prefix}{name}={value}"
            else:
                yield f"{prefix}{name}={value.variant.name}"
                yield from value._flat(f"{prefix}{name}.")


@dataclass(frozen=True)
class Selection:
    """A variant as a user named it: some knobs are set, and the rest are open."""

    variant: Variant
    choices: dict[str, list["str | Selection"]]
    pinned: frozenset[str] = frozenset()
    """The knobs that the user set, or set something beneath."""

    def without_gpu(self) -> "Selection":
        """For a machine that has none: a knob may then prefer other values, and OpenCL the CPU."""
        preferred = {name: knob.without_gpu for name, knob in self.variant.knobs.items()}
        if self.variant.device == "opencl":
            preferred["device"] = ("cpu",)
        choices = {
            name: sorted(values, key=lambda value: _name_of(value) not in preferred[name])
            for name, values in self.choices.items()
        }
        return Selection(self.variant, choices, self.pinned)

    def configurations(self, op: str) -> list[Configuration]:
        """Every setting of the open knobs, the preferred ones first."""
        options: list[list[tuple[str, str | Configuration]]] = []
        for name, choices in self.choices.items():
            if op in self.variant.knobs[name].ops:
                options.append([(name, value) for c in choices for value in _expand(c, op)])
        return [Configuration(self.variant, settings) for settings in itertools.product(*options)]


def _name_of(choice: "str | Selection") -> str:
    return choice if isinstance(choice, str) else choice.variant.name


def _expand(choice: "str | Selection", op: str) -> list[str] | list[Configuration]:
    return [choice] if isinstance(choice, str) else choice.configurations(op)


def select(text: str) -> Selection:
    """Read NAME or NAME:knob=value,... The knobs of a field beneath are `field.knob`."""
    name, colon, rest = text.rpartition(":")
    if not colon or Path(text).is_dir():
        name, rest = text, ""
    given = settings_in(text, rest)
    return _selection(find(name), given)


def settings_in(text: str, rest: str) -> dict[str, str]:
    """`rest` is what follows the colon in `text`."""
    given: dict[str, str] = {}
    for setting in filter(str.strip, rest.split(",")):
        knob, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise UsageError(f"'{setting}' in '{text}' is not of the form knob=value")
        if knob in given:
            raise UsageError(f"'{text}' sets {knob} twice")
        given[knob] = value
    return given


def _selection(variant: Variant, given: dict[str, str]) -> Selection:
    for key in given:
        outer = key.partition(".")[0]
        if outer not in variant.knobs or not variant.knobs[outer].takes_field:
            one_of(f"knob of {variant.name}", key, variant.knobs)
    choices: dict[str, list[str | Selection]] = {}
    for name, knob in variant.knobs.items():
        texts = [given[name]] if name in given else list(knob.values)
        if knob.takes_field:
            inner = {k.partition(".")[2]: v for k, v in given.items() if k.startswith(f"{name}.")}
            choices[name] = [_selection(_field(text), inner) for text in texts]
        else:
            choices[name] = [_valid(variant, name, knob, text) for text in texts]
    return Selection(variant, choices, frozenset(key.partition(".")[0] for key in given))


def _field(name: str) -> Variant:
    variant = find(name)
    if variant.field_template is None:
        raise UsageError(f"{variant.name} is not a field variant")
    return variant


def _valid(variant: Variant, name: str, knob: Knob, text: str) -> str:
    if text in knob.values:
        return text
    if text in knob.ruled_out:
        raise UsageError(f"{variant.name}:{name}={text} is ruled out: {knob.ruled_out[text]}")
    if re.fullmatch(r"[0-9]{1,9}", text) and int(text) in knob.numbers:
        return str(int(text))
    span = [f"{knob.numbers[0]} to {knob.numbers[-1]}"] if knob.numbers else []
    raise unknown(f"value of {variant.name}:{name}", text, [*knob.values, *span])
