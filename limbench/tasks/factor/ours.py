"""The command `factor`, and the same curves through its kernels alone."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from limbench.harness.abi import Items, Words, from_words, words_for
from limbench.harness.device import gpu
from limbench.harness.measure.tasks import Setting
from limbench.harness.operations.ecm import suyama
from limbench.harness.operations.ecm.params import bounded, ranged
from limbench.harness.operations.loads import Cycle, Load
from limbench.harness.operations.params import Params
from limbench.harness.selection import best
from limbench.harness.support import processes
from limbench.harness.support.errors import Status, VariantError
from limbench.harness.support.progress import say
from limbench.harness.tools.factor.engine import devices
from limbench.harness.tools.factor.engine.devices import SET_UP, STAGE_1, STAGE_2, Compiled, Kit
from limbench.harness.tools.factor.engine.runners import Clock, LibraryRunner
from limbench.harness.tools.factor.plan import Bounds
from limbench.harness.worker.process import Worker
from limbench.harness.worker.session import Session
from limbench.tasks.factor import planted

BITS = 512
_SECONDS_FOR_A_CALL = 600


@dataclass(frozen=True)
class Job:
    """A seed's first curves, on each of the numbers."""

    numbers: Sequence[int]
    bounds: Bounds
    curves: int
    seed: int


@dataclass(frozen=True)
class Outcome:
    seconds: float
    finds: dict[tuple[int, int], int]
    """The divisor, by the number and the curve."""


def variant(setting: Setting) -> str:
    return devices.ON_GPU if setting.gpu else devices.ON_CPU


def _built(setting: Setting) -> tuple[Compiled, Kit]:
    with ThreadPoolExecutor() as compilers:
        selection = best.select(variant(setting))
        device = Compiled(selection, setting.backend, compilers.submit, named=True)
        wanted = device.require(words_for(BITS))
        device.order(wanted.words)
    device.ready(wanted.words)  # it raises what a compiler has met
    return device, wanted


def kit(setting: Setting) -> Kit:
    """The command's libraries, built, with the costs that its jobs so far have measured."""
    return _built(setting)[1]


def wave(setting: Setting) -> int:
    """How many curves the command runs at once."""
    device, built = _built(setting)
    with ExitStack() as stack:
        runner = LibraryRunner(device, setting.gpu.uuid if setting.gpu else None, Clock(), stack)
        runner.prepare(built)
        return runner.wave(built) or 1


def by_command(job: Job, setting: Setting) -> Outcome:
    """From its start to its exit, on one GPU."""
    say(f"limbench factor: {job.curves} curves for each number, at {job.bounds}.")
    visible = {"CUDA_VISIBLE_DEVICES": setting.gpu.uuid} if setting.gpu else {}
    command, environment = processes.python_running("limbench", **visible)
    command += ["factor", *map(str, job.numbers), "--all-curves", "--format=json"]
    command += [f"--b1={job.bounds.b1}", f"--b2={job.bounds.b2}", f"--curves={job.curves}"]
    command += [f"--seed={job.seed}", f"--variant={variant(setting)}"]
    start = time.perf_counter()
    done = processes.run([*command, f"--backend={setting.backend}"], env=environment)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise VariantError(Status.CRASHED, f"factor has failed:\n{done.stderr}")
    finds: dict[tuple[int, int], int] = {}
    for n, answer in zip(job.numbers, map(json.loads, done.stdout.splitlines()), strict=True):
        if answer["curves"] != job.curves:
            raise VariantError(Status.WRONG, f"factor ran {answer['curves']} of {job.curves}")
        own = {(n, find["curve"]): int(find["factor"]) for find in answer["finds"]}
        planted.require_divisors(n, own.values(), "factor")
        finds |= own
    say(f"It took {seconds:.2f} s, for {len(finds)} finds.")
    return Outcome(seconds, finds)


def by_kernels(job: Job, setting: Setting) -> Outcome:
    """Each operation takes all the curves at once. Only the device's own time counts."""
    (n,), steps, seconds = job.numbers, kit(setting).steps, list[float]()
    finds: dict[tuple[int, int], int] = {}

    def through(op: str, columns: Sequence[Words], params: Params) -> list[Words]:
        step = steps[op]
        request = replace(step.cell.problem, params=params).request(job.curves)
        worker.load(step.recipe)
        opened = worker.call(Session.open, request, _load(columns))
        seconds.append(worker.call(Session.time_launch, opened, step.launch).seconds)
        results = worker.call(Session.results, opened)
        worker.call(Session.close, opened)
        gcds, *rest = results.columns
        for curve, divisor in enumerate(from_words(gcds)):
            if divisor > 1:
                finds.setdefault((n, curve), divisor)
        return rest

    modulus, b1, b2 = Params("planted", n), job.bounds.b1, job.bounds.b2
    with (
        gpu.reserved(setting.gpu, alone=True),
        Worker(steps[SET_UP].recipe, _SECONDS_FOR_A_CALL) as worker,
    ):
        multiples = suyama.multiples(job.seed, np.arange(job.curves))
        d, x, y, a, _ = through(SET_UP, [multiples], modulus)
        x, y = through(STAGE_1, [d, x, y, a], bounded(modulus, b1))
        through(STAGE_2, [d, x, y, a], ranged(modulus, b1, b2))
    say(f"Its kernels alone took {sum(seconds):.2f} s, for {len(finds)} finds.")
    return Outcome(sum(seconds), finds)


def _load(columns: Sequence[Words]) -> Load:
    count = len(columns[0])
    return Load(count, Cycle(Items(list(columns), np.zeros(count, np.uint8))))
