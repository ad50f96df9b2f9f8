"""`factor` beside its own kernels, beside the model of a curve's chance, and beside GMP-ECM."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from limbench.harness.measure.tasks import Setting, Timing
from limbench.harness.support.errors import Status, UsageError, VariantError
from limbench.harness.support.progress import say
from limbench.harness.tools.factor.engine.devices import STAGE_1
from limbench.harness.tools.factor.search import ladder
from limbench.tasks.factor import counts, ours, planted
from limbench.tasks.factor.peer import Effort, Peer
from limbench.tasks.factor.planted import Hunt

_OURS = "limbench factor"
_PRIMES_IN_A_NUMBER = 4
"""Five of 30 digits would leave a tiny cofactor, which every curve finds."""
_LEAST_IN_COMMON = 0.9
_ROUNDS = 3


@dataclass(frozen=True)
class Sizes:
    digits: int
    """Of the factors that both programs look for."""
    seconds: float
    """About how long the command looks in each round."""
    peer: Effort
    b1s: Sequence[int]
    """At which a curve's chance is measured too, for primes of the `other_digits`."""
    other_digits: Sequence[int]
    numbers: int
    """So many have a prime of each of those sizes."""
    least_curves: int
    """For each number. A job has at least a wave too."""


_ON_GPU = Sizes(
    digits=30,
    seconds=14,
    peer=Effort(60, [round(1e6 * 2 ** (k / 2)) for k in range(1, 7)], trial_curves=16),
    b1s=(3000, 10_000, 30_000),
    other_digits=(20, 25, 30),
    numbers=4,
    least_curves=1,
)
_ON_CPU = Sizes(
    digits=20,
    seconds=10,
    peer=Effort(20, [125_000 << k for k in range(5)], trial_curves=16),
    b1s=(300, 1000, 3000),
    other_digits=(14, 16, 18),
    numbers=4,
    least_curves=256,
)
_QUICK = Sizes(
    digits=12,
    seconds=0,
    peer=Effort(0.5, [20_000], trial_curves=2),
    b1s=(100, 300),
    other_digits=(9, 11),
    numbers=2,
    least_curves=64,
)


def timings(setting: Setting) -> Iterator[Timing]:
    sizes = _QUICK if setting.quick else _ON_GPU if setting.gpu else _ON_CPU
    peer, wave, rng = Peer.find(setting), ours.wave(setting), random.Random(0)
    others = list(_at_other_bounds(sizes, wave, rng, setting))

    primes, kit = planted.primes(sizes.digits, _PRIMES_IN_A_NUMBER, rng), ours.kit(setting)
    bounds, cell = ladder.rung(sizes.digits, kit.costs.ratio), kit.steps[STAGE_1].cell
    curves = wave * max(1, round(sizes.seconds / (wave * kit.costs.seconds(bounds))))
    curves = max(curves, sizes.least_curves)
    number = planted.number(primes, ours.BITS, rng)
    jobs = [ours.Job([number], bounds, curves, seed) for seed in range(_ROUNDS)]
    commands, kernels = _in_turns(jobs, rng, setting)
    task, facts = "a job of curves", {"b1": bounds.b1, "b2": bounds.b2}
    for way, outcomes in {"its kernels alone": kernels, _OURS: commands}.items():
        seconds = [each.seconds for each in outcomes]
        yield Timing(task, way, curves, seconds, way != _OURS, cell, facts)

    divisors = [divisor for each in commands for divisor in each.finds.values()]
    total = sum(each.seconds for each in commands)
    hunt = Hunt(_OURS, primes, bounds, _ROUNDS * curves, divisors, total)
    yield from (replace(_chance(each), cell=cell) for each in [*others, hunt])
    gain = {}
    with _left_out_if_it_fails("GMP-ECM"):
        if peer is None:
            raise UsageError("there is no `ecm` on the PATH, and no --program")
        theirs = peer.hunt(primes, sizes.peer)
        yield _chance(theirs)
        for timing in _time_for_a_find(theirs):
            yield replace(timing, baseline=True)
            ratio, scale = counts.ratio(hunt.finds, theirs.finds), theirs.seconds / hunt.seconds
            gain = {"gain_low": ratio.low * scale, "gain_high": ratio.high * scale}
    yield from (replace(each, cell=cell) for each in _time_for_a_find(replace(hunt, facts=gain)))


def _in_turns(
    jobs: Sequence[ours.Job], rng: random.Random, setting: Setting
) -> tuple[list[ours.Outcome], list[ours.Outcome]]:
    """Each job by the command and by its kernels alone, in either order."""
    ways = [ours.by_command, ours.by_kernels]
    rounds = [{way: way(job, setting) for way in rng.sample(ways, 2)} for job in jobs]
    commands, kernels = ([each[way] for each in rounds] for way in ways)
    for pair in zip(commands, kernels, strict=True):
        _require_alike(*pair)
    return commands, kernels


@contextmanager
def _left_out_if_it_fails(part: str) -> Iterator[None]:
    """The other parts have verified their own finds, and have taken minutes."""
    try:
        yield
    except (UsageError, VariantError) as error:
        say(f"{part} is left out: {error}")


def _at_other_bounds(
    sizes: Sizes, wave: int, rng: random.Random, setting: Setting
) -> Iterator[Hunt]:
    """These jobs also show the command its costs, from which its best bounds follow."""
    by_size = [planted.primes(digits, sizes.numbers, rng) for digits in sizes.other_digits]
    numbers = [planted.number(own, ours.BITS, rng) for own in zip(*by_size, strict=True)]
    for seed, b1 in enumerate(sizes.b1s, 1):
        job = ours.Job(numbers, ladder.with_best_b2(b1, 1), max(wave, sizes.least_curves), seed)
        outcome = ours.by_command(job, setting)
        divisors = list(outcome.finds.values())
        for primes in by_size:
            yield Hunt(_OURS, primes, job.bounds, job.curves, divisors, outcome.seconds)


def _require_alike(command: ours.Outcome, kernels: ours.Outcome) -> None:
    """The command stops a curve in mid-stage, so its divisor may have fewer primes.

    Stage 2 also meets some orders past B2, and which ones depends on where its stretches end.
    """
    both = command.finds.keys() & kernels.finds.keys()
    if len(both) < _LEAST_IN_COMMON * max(len(command.finds), len(kernels.finds)):
        raise VariantError(Status.WRONG, "factor and its kernels alone find by different curves")


def _chance(hunt: Hunt) -> Timing:
    """An item is one curve on one prime."""
    way, finds = f"{hunt.by}, {hunt.digits} digits, B1 = {hunt.bounds.b1}", counts.mean(hunt.finds)
    counted = {
        "chance": finds.value,
        "chance_low": finds.low,
        "chance_high": finds.high,
        "predicted_chance": hunt.predicted_finds,
    }
    facts = hunt.columns() | {name: each / hunt.trials for name, each in counted.items()}
    return Timing("a curve's chance", way, hunt.trials, [hunt.seconds], facts=facts)


def _time_for_a_find(hunt: Hunt) -> Iterator[Timing]:
    """That in which one given prime is found once, on average."""
    if not hunt.finds:
        say(f"{hunt.by} has found no planted prime, so it has no time for a find.")
        return
    finds, exposure = counts.mean(hunt.finds), hunt.seconds * len(hunt.primes)
    facts = hunt.columns() | {
        "seconds_low": exposure / finds.high,
        "seconds_high": exposure / finds.low,
        "job_seconds": hunt.seconds,
        "factors_an_hour": 3600 * hunt.finds / exposure,
    }
    task = f"a factor of {hunt.digits} digits"
    yield Timing(task, hunt.by, 1, [exposure / hunt.finds], facts=facts)
