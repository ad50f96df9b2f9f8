"""`eval` on long files and `limbench.evaluate` on lists, beside the same work in plain Python."""

import random
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from limbench import api
from limbench.harness.catalog.cells import Cell
from limbench.harness.device import gpu
from limbench.harness.measure import tasks
from limbench.harness.operations import named
from limbench.harness.operations.cases import Row
from limbench.harness.operations.curves import curve_operands
from limbench.harness.operations.curves.params import curve_of
from limbench.harness.operations.problems import Binding
from limbench.harness.operations.registry import operation
from limbench.harness.selection import best
from limbench.harness.support import paths, processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.worker import idle

_PAIRS, _SIGNATURES = 1_000_000, 3_000_000
_DISTINCT = 500
"""A file has so many rows over and over, since Python takes milliseconds to judge a signature."""
_MODULUS = "p256"
_LOOP = """
import sys
p = int(sys.argv[2])
with open(sys.argv[1]) as rows, open(1, "w") as out:
    next(rows)
    out.write("r,status\\n")
    for row in rows:
        a, b = row.split(",")
        out.write(f"{int(a, 16) * int(b, 16) % p:#x},ok\\n")
"""


def timings(setting: tasks.Setting) -> Iterator[tasks.Timing]:
    product = _cell("gmp", "mul", _MODULUS, setting)
    with paths.scratch() as directory:
        yield _signatures("sm2-verify", directory, setting)
        yield from _products_in_a_file(product, directory, setting)
    yield from _products_in_lists(product, setting)
    idle.release()


def _signatures(op: str, directory: Path, setting: tasks.Setting) -> tasks.Timing:
    variant = "jacobian" if setting.gpu else "gmp"
    cell, rng = _cell(variant, op, "sm2", setting), random.Random(0)
    curve, distinct = curve_of(cell.problem.params), 20 if setting.quick else _DISTINCT
    rows = [curve_operands.ordinary(op, curve, rng) for _ in range(distinct)]
    rows[::10] = [(*row[:-1], row[-1] ^ 1) for row in rows[::10]]  # forged
    count = 5 * distinct if setting.quick else _SIGNATURES
    source, expected = _file(directory, cell, rows, count)
    command = _eval(variant, op, "sm2", setting)
    (seconds,) = _commands({"eval": [*command, source]}, expected, directory, setting).values()
    return tasks.Timing(f"{op}, from CSV", f"eval {variant}", count, seconds, cell=cell)


def _products_in_a_file(
    cell: Cell, directory: Path, setting: tasks.Setting
) -> Iterator[tasks.Timing]:
    count = _DISTINCT if setting.quick else _PAIRS
    source, expected = _file(directory, cell, _pairs(_DISTINCT), count)
    ways = {
        "a Python loop": [sys.executable, "-c", _LOOP, source, str(cell.problem.params.p)],
        "eval gmp": [*_eval("gmp", "mul", _MODULUS, setting), source],
    }
    seconds = _commands(ways, expected, directory, setting)
    return _beside_python("mul, from CSV", count, seconds, cell)


def _products_in_lists(cell: Cell, setting: tasks.Setting) -> Iterator[tasks.Timing]:
    p = cell.problem.params.p

    def in_python(rows: Sequence[Row]) -> list[int]:
        return [a * b % p for a, b in rows]

    for task, count, rounds in (("mul, on a list", _PAIRS, 3), ("mul, one row", 1, 100)):
        rows = _pairs(min(count, _DISTINCT) if setting.quick else count)
        verify = partial(_require, in_python(rows))
        evaluate = partial(api.evaluate, "gmp", "mul", rows, _MODULUS)
        ways = {
            "a list comprehension": tasks.timed(partial(in_python, rows), verify),
            "evaluate gmp": tasks.timed(evaluate, verify),
        }
        with gpu.reserved(setting.gpu, alone=True):
            seconds = tasks.in_rounds(ways, rounds)
        yield from _beside_python(task, len(rows), seconds, cell)


def _beside_python(
    task: str, count: int, seconds: Mapping[str, list[float]], cell: Cell
) -> Iterator[tasks.Timing]:
    (rival, theirs), (way, ours) = seconds.items()
    yield tasks.Timing(task, rival, count, theirs, baseline=True)
    yield tasks.Timing(task, way, count, ours, cell=cell)


def _cell(variant: str, op: str, params: str, setting: tasks.Setting) -> Cell:
    """The one that `eval` takes. One row builds its library, so that no round has to."""
    work, modulus = operation(op), named.resolve(params)
    api.evaluate(variant, op, [(1,) * len(work.inputs)], params, backend=setting.backend)
    selection = best.for_this_machine(best.select(variant), setting.backend)
    return best.choose(selection, work, modulus, [Binding.RUN, Binding.COMPILE])[0]


def _pairs(count: int) -> list[Row]:
    rng = random.Random(0)
    return [(rng.getrandbits(256), rng.getrandbits(256)) for _ in range(count)]


def _file(directory: Path, cell: Cell, rows: Sequence[Row], count: int) -> tuple[str, bytes]:
    """Its path, and what `eval` must print for it."""
    op, source = cell.problem.op, directory / "rows.csv"
    lines = "".join(",".join(map(hex, row)) + "\n" for row in rows).encode()
    with source.open("wb") as file:
        file.writelines([",".join(op.inputs).encode() + b"\n", *[lines] * (count // len(rows))])
    results = "".join(
        "," * len(op.outputs) + "invalid\n" if each is None else ",".join([*map(hex, each), "ok\n"])
        for each in map(cell.problem.answer, rows)
    )
    header = ",".join([*op.outputs, "status\n"])
    return str(source), header.encode() + results.encode() * (count // len(rows))


def _eval(variant: str, op: str, params: str, setting: tasks.Setting) -> list[str]:
    options = ["--params", params, "--backend", setting.backend, "--input"]
    return [*processes.python_running("limbench")[0], "eval", variant, op, *options]


def _commands(
    ways: Mapping[str, list[str]], expected: bytes, directory: Path, setting: tasks.Setting
) -> dict[str, list[float]]:
    """Each from its start to its exit, in turns. The GPU's lock is left for them to take."""
    target, environment = directory / "results.csv", processes.python_running("limbench")[1]

    def run(command: list[str]) -> int:
        with target.open("xb") as output:
            return subprocess.run(command, stdout=output, env=environment).returncode

    def verify(status: int) -> None:
        _require((0, expected), (status, target.read_bytes()))
        target.unlink()

    seconds: dict[str, list[float]] = {way: [] for way in ways}
    for _ in range(1 if setting.quick else 3):
        for way, command in ways.items():
            seconds[way].append(tasks.timed(partial(run, command), verify)())
    return seconds


def _require(expected: object, got: object) -> None:
    if got != expected:
        raise VariantError(Status.WRONG, "an evaluation's results differ from Python's")
