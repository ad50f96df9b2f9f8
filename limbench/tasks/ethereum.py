"""Senders of Ethereum transactions, and their import: the measure command of examples/ethereum."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from limbench.harness.build.libraries import build
from limbench.harness.build.recipes import HOST, recipe_for
from limbench.harness.catalog import lookup
from limbench.harness.catalog.cells import Cell
from limbench.harness.device import gpu
from limbench.harness.measure.tasks import Setting, Timing
from limbench.harness.operations import named
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best
from limbench.harness.support import paths, processes, statistics
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import cores, in_parallel, say

PROGRAM = Path("build", "ethereum", "ethereum")
"""Where `make ethereum` puts it. The test chain lies beside it, and so may a generated one."""

_ON_GPU, _ON_CPU = ("jacobian", "right-to-left"), ("gmp",)
_TASKS = {
    "keys": "keys from signatures",
    "senders": "senders of transactions",
    "batch": "import of a batch",
    "chain": "import of the generated chain",
    "file": "import of the test chain",
}


def timings(setting: Setting) -> Iterable[Timing]:
    program = (setting.program or PROGRAM).absolute()
    chain = [program.with_name(name) for name in ("genesis.json", "chain.rlp")]
    if absent := next((path for path in (program, *chain) if not path.is_file()), None):
        raise UsageError(
            f"there is no {absent}: `make ethereum` builds the program, "
            "and --program names one that was built elsewhere"
        )
    cells, sizes = _libraries(setting), ["-quick"] * setting.quick
    with paths.scratch() as scratch:
        generated = program.with_name("generated")
        if setting.quick or not (generated / "genesis.json").exists():
            say("Generating a chain")
            generated = scratch / "generated"
            _output_of([program, "generate", *sizes, generated], scratch)
        options = [*sizes, *(f"-library={path}" for path in cells), "-genesis"]
        with gpu.reserved(setting.gpu, alone=True):
            say("Recovering senders and importing blocks, with and without limbench")
            output = _output_of([program, "measure", *options, *chain, generated], scratch)
    return of_samples(map(json.loads, output.splitlines()), cells)


def _output_of(command: Sequence[str | Path], scratch: Path) -> str:
    """The nodes' databases go into `scratch`, which is removed however the program ends."""
    done = processes.run(command, env={**os.environ, "TMPDIR": str(scratch)})
    if done.returncode != 0:
        cause = done.stderr.strip() or f"{command[0]} ended with status {done.returncode}"
        raise VariantError(Status.WRONG if done.returncode == 1 else Status.CRASHED, cause)
    return done.stdout


def _libraries(setting: Setting) -> dict[str, Cell]:
    """By path. GPU code on the host back end is emulated, and so is not timed."""
    op, curve = operation("ecdsa-recover"), named.resolve("secp256k1")
    names = _ON_GPU if setting.gpu else _ON_CPU
    selections = (best.for_this_machine(lookup.select(name), setting.backend) for name in names)
    cells = [best.choose(selection, op, curve, ())[0] for selection in selections]
    target = setting.gpu.arch if setting.gpu else HOST
    built = in_parallel("Building", lambda cell: build(recipe_for(cell, target)), cells)
    return dict(zip(map(str, built), cells, strict=True))


def of_samples(samples: Iterable[Mapping[str, Any]], cells: Mapping[str, Cell]) -> list[Timing]:
    """A sample is a line of the program's output. It has no library if the node was alone."""
    rounds = defaultdict(list)
    for sample in samples:
        rounds[sample["task"], sample["items"], sample["library"]].append(sample)
    found = []
    for task, title in _TASKS.items():
        own = [_timing(title, rounds[key], cells) for key in sorted(rounds) if key[0] == task]
        first = _wins_from(own) if len(own) > 2 else None
        facts = {"wins_from": first} if first else {}
        found += [
            each if each.baseline else replace(each, facts={**each.facts, **facts}) for each in own
        ]
    return found


def _timing(task: str, rounds: Sequence[Mapping[str, Any]], cells: Mapping[str, Cell]) -> Timing:
    last = rounds[-1]
    cell, seconds = cells.get(last["library"]), [each["seconds"] for each in rounds]
    facts = {"cores": cores(), "cpu_seconds": median(each["cpu_seconds"] for each in rounds)}
    facts |= {key: last[key] for key in last.keys() & {"state_root"}}
    way = "limbench" if cell else "go-ethereum"
    return Timing(task, way, last["items"], seconds, cell is None, cell, facts)


def _wins_from(timings: Sequence[Timing]) -> int | None:
    """The least size from which limbench is faster at every size, and not just by chance."""
    node = {each.items: each.seconds for each in timings if each.baseline}
    ours = {each.items: each.seconds for each in timings if not each.baseline}
    losses = (size for size in ours if statistics.ratio(node[size], ours[size]).low <= 1)
    last_loss = max(losses, default=0)
    return min((size for size in ours if size > last_loss), default=None)
