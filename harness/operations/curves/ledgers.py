"""Files of signed transactions for examples/verify_blocks.c, with forgeries among them."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from limbench.harness.abi import to_words
from limbench.harness.operations.curves import curve_supply
from limbench.harness.operations.curves.params import curve_of, has_cofactor
from limbench.harness.operations.params import Params
from limbench.harness.operations.problems import Binding, Operation, Problem
from limbench.harness.support.errors import UsageError

OPERATIONS = ("ecdsa-verify", "sm2-verify")
MAX_TRANSACTIONS = 1 << 24

_FORGED_EVERY = 500
_FEWEST_FORGERIES = 5
_MIN_BITS = 64
"""On a smaller curve, an altered signature may happen to be valid."""


@dataclass(frozen=True)
class Ledger:
    path: Path
    op: Operation
    forged: list[int]
    """In order. All other transactions are valid, and each has a key of its own."""


def refusal(op: Operation, params: Params) -> str | None:
    if op.name not in OPERATIONS:
        return f"blocks are for {' and '.join(OPERATIONS)}, not {op.name}"
    if params.bits < _MIN_BITS:
        return f"blocks need a curve of at least {_MIN_BITS} bits"
    if has_cofactor(params):
        return "blocks need a curve without a cofactor, since a ledger has no place for one"
    return op.family.refusal(Problem(op, params, Binding.RUN))


def write(path: Path, op: Operation, params: Params, count: int) -> Ledger:
    """A forgery has one bit changed, in each of the five columns by turns."""
    if reason := refusal(op, params):
        raise UsageError(reason)
    if not 1 <= count <= MAX_TRANSACTIONS:
        raise UsageError(f"a ledger has from 1 to {MAX_TRANSACTIONS} transactions, not {count}")
    curve, rng = curve_of(params), random.Random(count)
    signed, _ = curve_supply.supply(Problem(op, params, Binding.RUN), count)
    records = np.stack(signed.items(count).columns, axis=1)
    stretch = max(1, min(_FORGED_EVERY, count // _FEWEST_FORGERIES))
    forged = [rng.randrange(at, min(at + stretch, count)) for at in range(0, count, stretch)]
    for turn, row in enumerate(forged):
        records[row, turn % len(op.inputs), 0] ^= 1 << rng.randrange(32)
    with path.open("wb") as file:
        file.write(np.array([params.words, count], np.uint32).data)
        file.write(to_words(list(curve.numbers.values()), params.words).data)
        file.write(records.data)
    return Ledger(path, op, forged)
