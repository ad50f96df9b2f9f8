"""Why nothing stored fits a selection, and what would mend that."""

import shlex
from contextlib import suppress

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


def _peers(data: Dataset) -> set[str]:
    """The names of those that a stored run has, or an experiment asks for."""
    labels = {"openssl", *(row["variant"] for row in data.history if row["origin"] == "peer")}
    for path in experiments.files().values():
        with suppress(UsageError, KeyError):  # it is reported to whoever runs that experiment
            for matrix in read_yaml(path).entries()["matrices"].items():
                labels.update(peers.texts() if (peers := matrix.entries().get("peers")) else ())
    return {label.partition(":")[0] for label in labels}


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
