"""A variant with its knobs set, and one with some still open."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from limbench.harness.catalog.knobs import Value
from limbench.harness.catalog.manifest import Variant
from limbench.harness.operations.curves.params import has_cofactor
from limbench.harness.operations.problems import Problem
from limbench.harness.store.hardware import DEFAULT_ARCH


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

    def is_specific_to(self, arch: str) -> bool:
        """Whether it is built with the architecture's own instructions, as for sm_90a."""
        return (
            arch in self.variant.specific_to
            or any(arch in value.specific_to for _, value in self.values())
            or any(field.is_specific_to(arch) for field in self.fields)
        )

    def misfits(self, problem: Problem, arch: str) -> int:
        """How many of its values, and of its fields', are preferred only elsewhere."""
        count = sum(field.misfits(problem, arch) for field in self.fields)
        for name, choice in self.settings:
            value = self.variant.knobs[name].values.get(_name_of(choice))
            if value and value.preferred:
                count += not any(each.holds(problem, arch) for each in value.preferred)
        return count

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
        if has_cofactor(problem.params) and not (variant.cofactors or beneath):
            return (
                f"{variant.name} takes no curve with a cofactor, and {problem.params.name} has one"
            )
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
                if value != self.variant.knobs[name].implied:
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
    arch: str = DEFAULT_ARCH
    """The architecture that the defaults should suit."""

    def without_gpu(self) -> "Selection":
        """For a machine that has none: a knob may then prefer other values, and OpenCL the CPU.

        The host is no architecture, so it meets no need that some GPU does not.
        """
        preferred = {name: knob.without_gpu for name, knob in self.variant.knobs.items()}
        if self.variant.device == "opencl":
            preferred["device"] = ("cpu",)
        choices = {
            name: sorted(values, key=lambda value: _name_of(value) not in preferred[name])
            for name, values in self.choices.items()
        }
        return replace(self, choices=choices, arch="host")

    def configurations(self, op: str) -> list[Configuration]:
        """Every setting of the open knobs, in the order of their values."""
        options: list[list[tuple[str, str | Configuration]]] = []
        for name, choices in self.choices.items():
            if op in self.variant.knobs[name].ops:
                options.append([(name, value) for c in choices for value in _expand(c, op)])
        return [Configuration(self.variant, settings) for settings in itertools.product(*options)]


def _name_of(choice: str | Configuration | Selection) -> str:
    return choice if isinstance(choice, str) else choice.variant.name


def _expand(choice: "str | Selection", op: str) -> list[str] | list[Configuration]:
    return [choice] if isinstance(choice, str) else choice.configurations(op)
