"""Why nothing stored fits a selection, and what would mend that."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Options
from limbench.analysis.tables import units
from limbench.harness.catalog import experiments
from limbench.harness.inputs.documents import read_yaml
from limbench.harness.support.errors import UsageError


def lacking(data: Dataset, options: Options) -> str:
    """In a few words, for a table's cell."""
    if "variant" in options:
        names = dict.fromkeys(label.partition(":")[0] for label in options["variant"].texts())
        if names.keys() <= _peers(data):
            return f"needs the peer {' or '.join(names)}"
    elif "origin" in options and options["origin"].texts() == ("peer",):
        return "needs a peer"
    return units.NOT_MEASURED


def lacking_peer(op: str, params: str) -> str:
    """For a problem without a peer's row: those that the experiments set beside it."""
    names = dict.fromkeys(name for name, *problem in _rivals() if problem == [op, params])
    return f"needs the peer {' or '.join(names)}" if names else units.ABSENT


def _peers(data: Dataset) -> set[str]:
    """The names of those that a stored run has, or an experiment asks for."""
    stored = (row["variant"].partition(":")[0] for row in data.history if row["origin"] == "peer")
    return {"openssl", *stored, *(name for name, _, _ in _rivals())}


def _rivals() -> Iterator[tuple[str, ...]]:
    """Name, op and params, as the files have them. To work out their cells would take seconds."""
    for path in experiments.files().values():
        with suppress(UsageError, KeyError):  # it is reported to whoever runs that experiment
            for matrix in (
                each.entries() for each in read_yaml(path).entries()["matrices"].items()
            ):
                labels = matrix["peers"].texts() if "peers" in matrix else ()
                names = (label.partition(":")[0] for label in labels)
                yield from product(names, matrix["ops"].texts(), matrix["params"].texts())


def remedy(of: Options, over: Options) -> str:
    """What to run, to have both sides in one heat."""
    if named := [side["run"].texts()[0] for side in (of, over) if "run" in side]:
        return f"Measure them together: limbench bench --experiment {shlex.quote(named[0])}"
    problem = {name: of[name].texts() for name in ("op", "params") if name in of}
    shared = len(problem) == 2 and all(n in over and over[n].texts() == problem[n] for n in problem)
    if not shared or "variant" not in of or "variant" not in over:
        return "Measure both in one experiment, as limbench run --all does."
    words = [*of["variant"].texts(), *over["variant"].texts()]
    words += [word for name, texts in problem.items() for t in texts for word in (f"--{name}", t)]
    return f"Measure them together: limbench bench {shlex.join(words)}"
