"""The problems that a manifest confines a variant to."""

from dataclasses import dataclass

from limbench.harness.abi import words_for
from limbench.harness.inputs import expressions
from limbench.harness.inputs.documents import Node
from limbench.harness.operations import named
from limbench.harness.operations.curves.params import CurveParams
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Problem
from limbench.harness.operations.registry import OPERATIONS

BACKENDS = ("host", "cuda")
LIMIT_KEYS = ("min_bits", "max_bits", "moduli", "a", "bindings", "backends", "for_ops")


@dataclass(frozen=True)
class Limits:
    """What a variant, one of its operations, or one value of a knob is confined to."""

    min_bits: int = 2
    max_bits: int = expressions.MAX_BITS
    moduli: tuple[Params, ...] = ()
    bindings: tuple[str, ...] = tuple(Binding)
    a: tuple[int, ...] = ()
    """The values that a curve's coefficient may have; any, if there are none."""
    backends: tuple[str, ...] = BACKENDS
    for_ops: tuple[str, ...] = tuple(OPERATIONS)
    """Unlike a manifest's `ops`, it also binds a field beneath an algorithm."""

    @property
    def widest(self) -> int:
        return max((known.bits for known in self.moduli), default=self.max_bits)

    def __str__(self) -> str:
        names = " ".join(known.name for known in self.moduli)
        moduli = f"the moduli {names}" if names else f"moduli of up to {self.max_bits} bits"
        return moduli + f"; curves with a = {' or '.join(map(str, self.a))}" * bool(self.a)

    def refusal(self, problem: Problem, backend: str | None = None) -> str | None:
        """Why the problem lies outside, worded to follow the name of what is confined."""
        bits = problem.params.bits
        curve = problem.params.curve if isinstance(problem.params, CurveParams) else None
        if problem.op.name not in self.for_ops:
            return f"serves only {', '.join(self.for_ops)}"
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


def read_limits(keys: dict[str, Node], max_bits: int = Limits.max_bits) -> Limits:
    default = Limits(max_bits=max_bits)
    return Limits(
        keys["min_bits"].count() if "min_bits" in keys else default.min_bits,
        keys["max_bits"].count() if "max_bits" in keys else default.max_bits,
        tuple(map(named.modulus_at, keys["moduli"].separate_items())) if "moduli" in keys else (),
        keys["bindings"].texts(Binding) if "bindings" in keys else default.bindings,
        tuple(keys["a"].integers()) if "a" in keys else (),
        keys["backends"].texts(BACKENDS) if "backends" in keys else BACKENDS,
        keys["for_ops"].texts(OPERATIONS) if "for_ops" in keys else default.for_ops,
    )
