"""GMP-ECM at its best: stage 1 on the GPU, beside stage 2 on every core.

Its costs are measured first, and its bounds and its batch follow from them. A program without GPU
code runs both stages on every core.
"""

import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, product
from math import log, prod
from pathlib import Path

import gmpy2
import numpy as np

from limbench import api
from limbench.harness.abi import from_words
from limbench.harness.device import gpu
from limbench.harness.measure.tasks import Setting
from limbench.harness.operations.ecm import chance
from limbench.harness.support import paths, processes
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import cores, say
from limbench.harness.tools.factor.plan import Bounds
from limbench.harness.tools.factor.saved import residues
from limbench.harness.worker import idle
from limbench.tasks.factor import ours, planted

BITS = 506
"""The most that its kernel of 512 bits takes. A number of 512 bits would need a slower one."""

_GAIN_ON_GPU, _GAIN_ON_CPU = chance.SUYAMA + log(0.3305), chance.SUYAMA + log(0.4164)
"""Of its curves of PARAM 3 and of PARAM 1, by its own model."""
_CURVES_FOR_AN_SM = (64, 128)
"""One and two of its blocks. More are no faster, and make a batch longer."""
_B1S = np.geomspace(100, 1e7, 500).astype(int).tolist()
_TRIAL_B1S = (5000, 40_000)
_SECONDS_FOR_A_RUN = 90
_WAYS_OF_STAGE_2 = ("-ntt", "-no-ntt")
_FOUND = re.compile(r"Factor found in step \d: (\d+)")
_FOUND_ON_GPU = re.compile(r"GPU: factor (\d+) found in Step 1 with curve (\d+)")


@dataclass(frozen=True)
class Effort:
    """How much is measured."""

    seconds: float
    """The most that a batch may take."""
    spans: Sequence[int]
    """The values of B2 - B1 to try."""
    trial_curves: int
    """For each core, at each of those."""


@dataclass(frozen=True)
class _StageOne:
    batch: int | None
    """None on the cores."""
    rate: float
    """Curves times B1, in a second."""


@dataclass(frozen=True)
class _StageTwo:
    way: str
    span: int
    """What it is asked for."""
    covered: int
    """What it rounds that up to."""
    seconds: float
    """For each curve, while all cores work."""


@dataclass(frozen=True)
class _Plan:
    b1: int
    first: _StageOne
    second: _StageTwo

    @property
    def seconds(self) -> float:
        """For each curve."""
        stages = self.b1 / self.first.rate, self.second.seconds
        return max(stages) if self.first.batch else sum(stages)

    @property
    def batch_seconds(self) -> float:
        return (self.first.batch or cores()) * self.seconds

    @property
    def gain(self) -> float:
        return _GAIN_ON_GPU if self.first.batch else _GAIN_ON_CPU

    @property
    def arguments(self) -> list[str]:
        return [self.second.way, str(self.b1), str(self.b1 + self.second.span)]

    def finds_a_second(self, digits: int) -> float:
        b2 = self.b1 + self.second.covered
        return chance.of_digits(digits, self.b1, b2, gain=self.gain) / self.seconds


class Peer:
    def __init__(self, program: Path, setting: Setting) -> None:
        self._program, self._setting = program, setting
        self._rng = random.Random(0)
        self._barren = planted.number(planted.primes(76, 1, self._rng), BITS, self._rng)
        """A number in which it finds nothing, for measuring its costs."""
        if "WITH_GPU" not in (configuration := self._run("-printconfig")):
            raise UsageError(f"{program} is not GMP-ECM 7's ecm")
        self._gpu = setting.gpu if "WITH_GPU = 1" in configuration else None

    @classmethod
    def find(cls, setting: Setting) -> "Peer | None":
        """The setting's program, or else `ecm` on the PATH."""
        if program := shutil.which(setting.program.absolute() if setting.program else "ecm"):
            return cls(Path(program), setting)
        if setting.program:
            raise UsageError(f"{setting.program} is not an executable; it should be GMP-ECM's ecm")
        return None

    def hunt(self, primes: Sequence[int], effort: Effort) -> planted.Hunt:
        digits = len(str(primes[0]))
        say(f"Measuring the costs of {self._program}.")
        with gpu.reserved(self._setting.gpu, alone=True):
            plans = self._plans(effort)
        plans.sort(key=lambda each: -each.finds_a_second(digits))
        longest = max(effort.seconds, min(each.batch_seconds for each in plans))
        plan = next(each for each in plans if each.batch_seconds <= longest)
        curves = plan.first.batch or cores() * int(longest / plan.batch_seconds)
        way = f"GMP-ECM, {'GPU and ' * bool(self._gpu)}{cores()} cores"
        say(f"{way}: {curves} curves at B1 = {plan.b1}.")
        run = self._overlapped if self._gpu else self._on_cores_alone
        output, divisors, seconds = run(primes, plan, curves)
        bounds = Bounds(
            plan.b1, plan.b1 + self._covered(plan.second.way, plan.b1, plan.second.span)
        )
        facts: dict[str, float | str] = {
            "program": output.partition("\n")[0],
            "options": plan.second.way,
            "share_of_its_best": plan.finds_a_second(digits) / plans[0].finds_a_second(digits),
        }
        period = max(seconds.values())
        return planted.Hunt(
            way, primes, bounds, curves, divisors, period, plan.gain, facts | seconds
        )

    def _plans(self, effort: Effort) -> list[_Plan]:
        seconds = [
            self._stage_2_cost(way, span, effort.trial_curves * cores())
            for way, span in product(_WAYS_OF_STAGE_2, effort.spans)
        ]
        firsts = self._stage_1_costs(effort.trial_curves * cores())
        return [_Plan(*each) for each in product(_B1S, firsts, seconds)]

    def _stage_1_costs(self, curves: int) -> list[_StageOne]:
        n, (short, long) = self._barren, _TRIAL_B1S
        if self._gpu is None:
            _, seconds = self._on_cores([n] * curves, "-inp", "-param", "1", str(long), "0")
            return [_StageOne(None, curves * long / seconds)]

        def cost(batch: int) -> _StageOne:
            """By the difference of two runs, since its clock includes setting the curves up."""
            less, more = (self._on_gpu(n, batch, 2, b1)[1] for b1 in (short, long))
            return _StageOne(batch, batch * (long - short) / max(more - less, more / 2))

        return [cost(each * self._gpu.multiprocessors) for each in _CURVES_FOR_AN_SM]

    def _stage_2_cost(self, way: str, span: int, curves: int) -> _StageTwo:
        lines = [
            _line(self._barren, 2 + i, span, self._rng.getrandbits(BITS - 1)) for i in range(curves)
        ]
        _, seconds = self._on_cores(lines, "-resume", way, str(span), str(2 * span))
        return _StageTwo(way, span, self._covered(way, span, span), seconds / curves)

    def _covered(self, way: str, b1: int, span: int) -> int:
        """It prints the B2 that it was given, but takes k whole blocks of dF giant steps.

        A step is d long, every d2-th is skipped, and d2 of them at each end are a margin.
        """
        with _file([_line(self._barren, 2, b1, 2)]) as file:
            output = self._run("-v", "-resume", file, way, str(b1), str(b1 + span))
        if not (shape := re.search(r"dF=(\d+), k=(\d+), d=(\d+), d2=(\d+)", output)):
            raise UsageError(f"{self._program} does not describe its stage 2 as GMP-ECM 7 does")
        steps, k, d, d2 = map(int, shape.groups())
        return max(span, d * (k * steps * d2 // max(1, d2 - 1) - 2 * d2))

    def _on_cores_alone(
        self, primes: Sequence[int], plan: _Plan, curves: int
    ) -> tuple[str, list[int], dict[str, float]]:
        """Each curve has a line, since after a find it would go on with the cofactor."""
        n = planted.number(primes, BITS, self._rng)
        output, seconds = self._on_cores([n] * curves, "-inp", "-param", "1", *plan.arguments)
        divisors = list(map(int, _FOUND.findall(output)))
        planted.require_divisors(n, divisors, "GMP-ECM")
        return output, divisors, {"cpu_seconds": seconds}

    def _overlapped(
        self, primes: Sequence[int], plan: _Plan, curves: int
    ) -> tuple[str, list[int], dict[str, float]]:
        """One period of a pipeline: the GPU has a batch in stage 1, and the cores one in stage 2.

        Both are the same curves. Two numbers with the same planted primes take turns in a resume
        file, since after a find it would go on with the cofactor of a number that is repeated.
        """
        numbers = [planted.number(primes, BITS, self._rng) for _ in range(2)]
        first = self._rng.randrange(2, 1 << 31)
        points, expected = after_stage_1(
            primes, range(first, first + curves), plan.b1, self._setting
        )
        lines = [_line(n, s, plan.b1, u) for n, (s, u) in zip(cycle(numbers), points.items())]
        say(f"Its two stages run side by side, for about {plan.batch_seconds:.0f} s.")
        with gpu.reserved(self._setting.gpu, alone=True), ThreadPoolExecutor() as beside:
            stage_1 = beside.submit(self._on_gpu, numbers[0], curves, first, plan.b1)
            output, cpu_seconds = self._on_cores(lines, "-resume", *plan.arguments)
            gpu_output, gpu_seconds = stage_1.result()
        early = {first + int(i): int(d) for d, i in _FOUND_ON_GPU.findall(gpu_output)}
        if {(s, p) for s, d in early.items() for p in primes if d % p == 0} != expected:
            raise VariantError(Status.WRONG, "GMP-ECM's stage 1 and ours find different primes")
        divisors = [*early.values(), *map(int, _FOUND.findall(output))]
        planted.require_divisors(prod(numbers), divisors, "GMP-ECM")
        return output, divisors, {"gpu_seconds": gpu_seconds, "cpu_seconds": cpu_seconds}

    def _on_gpu(self, n: int, curves: int, sigma: int, b1: int) -> tuple[str, float]:
        """With the GPU's time by its own clock. A second process could hide all else."""
        with _file([n]) as file:
            batch = ["-gpu", "-gpucurves", str(curves), "-sigma", f"3:{sigma}"]
            output = self._run(*batch, "-inp", file, str(b1), "0")
        if not (took := re.search(rf"Computing {curves} Step 1 .* (\d+)ms of GPU time", output)):
            raise VariantError(Status.WRONG, f"GMP-ECM did not run {curves} curves:\n{output}")
        return output, int(took[1]) / 1000

    def _on_cores(self, lines: Sequence[object], option: str, *others: str) -> tuple[str, float]:
        """A curve for each line, in a process for each core. `option` names a process's file."""
        with ExitStack() as stack, ThreadPoolExecutor(cores()) as threads:
            shares = np.array_split(np.array(lines), cores())
            files = [stack.enter_context(_file(share)) for share in shares]
            start = time.perf_counter()
            output = "".join(threads.map(lambda file: self._run(option, file, *others), files))
            seconds = time.perf_counter() - start
        if (ran := output.count("Step 1 took")) != len(lines):
            raise VariantError(Status.WRONG, f"GMP-ECM ran {ran} of {len(lines)} curves")
        return output, seconds

    def _run(self, *arguments: str | Path) -> str:
        """The lowest bit of its exit status means an error, and the others what it has found."""
        try:
            done = processes.run([self._program, *arguments], timeout=_SECONDS_FOR_A_RUN)
        except subprocess.TimeoutExpired:
            raise UsageError(f"{self._program} took over {_SECONDS_FOR_A_RUN} s") from None
        if done.returncode < 0 or done.returncode & 1:
            raise UsageError(f"{self._program} has failed: {done.stderr or done.stdout[-500:]}")
        return done.stdout


def _line(n: int, sigma: int, b1: int, u: int) -> str:
    return f"METHOD=ECM; PARAM=3; SIGMA={sigma}; B1={b1}; N={n}; X={u:#x};"


@contextmanager
def _file(lines: Iterable[object]) -> Iterator[Path]:
    with paths.scratch() as directory:
        paths.write_text(file := directory / "lines.txt", "".join(f"{line}\n" for line in lines))
        yield file


def after_stage_1(
    primes: Sequence[int], sigmas: range, b1: int, setting: Setting
) -> tuple[dict[int, int], set[tuple[int, int]]]:
    """Of GMP-ECM's curves of PARAM 3: the points by sigma, and the sigma and prime of each find.

    GMP-ECM saves a batch's points modulo the cofactor of all that the batch has found, and so would
    lose the planted primes. They are worked out here modulo each of those, which is quick. What a
    point is modulo the rest of the number changes neither the time of stage 2 nor these finds.
    """
    whole, variant = prod(primes), ours.variant(setting)
    starts = {sigma: residues.Residue(whole, 1, 2, "3", sigma) for sigma in sigmas}
    points, finds = dict.fromkeys(sigmas, 0), set()
    for p in primes:
        say(f"Working out its points modulo {p}. The first time, that needs a compile.")
        batch, _ = residues.curves_of(p, starts)
        rows = list(zip(*map(from_words, batch.numbers[:4]), strict=True))
        results = api.evaluate(variant, "ecm", rows, p, backend=setting.backend, b1=b1)
        unit = whole // p * gmpy2.invert(whole // p, p)  # 1 modulo p, and 0 modulo the others
        for sigma, result in zip(sigmas, results, strict=True):
            assert isinstance(result, tuple)
            if result[0] == 1:
                y = int(result[2])
                points[sigma] = int((points[sigma] + gmpy2.divm(1 + y, 1 - y, p) * unit) % whole)
            else:
                finds.add((sigma, p))
    idle.release()
    ended = {sigma for sigma, _ in finds}
    return {sigma: u for sigma, u in points.items() if sigma not in ended}, finds
