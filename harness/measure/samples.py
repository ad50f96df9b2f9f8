"""What a run stores of a series of timed launches."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import median

from limbench.harness.store import Record
from limbench.harness.support import statistics
from limbench.harness.worker.session import Sample

_SENSORS = ("sm_clock_mhz", "power_w", "temperature_c")
_DISTURBED = 0.05
"""A sample this far from the median is flagged. It is kept all the same."""


def summary(samples: Sequence[Sample], operations: int) -> Record:
    """The columns of measurements.csv that come from launches of so many operations each."""
    rate = statistics.median([operations / sample.seconds for sample in samples])
    readings = [asdict(sample.reading) for sample in samples if sample.reading]
    return {
        **{"ops_per_s": rate.value, "ci_low": rate.low, "ci_high": rate.high},
        "rounds": len(samples),
        **{
            name: median(values)
            for name in _SENSORS
            if (values := [each[name] for each in readings if each[name] is not None])
        },
        "flags": " ".join(sorted({flag for flags in _flags(samples) for flag in flags})),
    }


def rows(samples: Sequence[Sample], launch: Record) -> Iterator[Record]:
    """For samples.csv. `launch` has the columns that are the same in every round."""
    for number, (sample, flags) in enumerate(zip(samples, _flags(samples), strict=True)):
        sensors = {name: getattr(sample.reading, name) for name in _SENSORS if sample.reading}
        taken = {"round": number, "seconds": sample.seconds, "flags": " ".join(flags)}
        yield {**launch, **taken, **sensors}


def _flags(samples: Sequence[Sample]) -> Iterator[list[str]]:
    middle = median([sample.seconds for sample in samples] or [0])
    for sample in samples:
        disturbed = ["disturbed"] if abs(sample.seconds / middle - 1) > _DISTURBED else []
        yield [*(sample.reading.throttle if sample.reading else ()), *disturbed]
