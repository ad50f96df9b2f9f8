"""The operations of the ABI, by name."""

from limbench.harness.errors import one_of
from limbench.harness.families import curve, ecm, exp, field
from limbench.harness.families.exp import MAX_EXPONENT_BITS
from limbench.harness.problems import Binding, ItemStatus, Operation, Problem, Row

__all__ = ["MAX_EXPONENT_BITS", "Binding", "ItemStatus", "Operation", "Problem", "Row"]

OPERATIONS: dict[str, Operation] = {
    op.name: op for family in (field, exp, curve, ecm) for op in family.OPERATIONS
}


def operation(name: str) -> Operation:
    return OPERATIONS[one_of("operation", name, OPERATIONS)]


def binding_named(name: str) -> Binding:
    return Binding(one_of("binding", name, Binding))
