"""The commands that lead from a stored row back to its measurement and its code."""

import json
import shlex
from collections.abc import Collection, Sequence
from typing import Any

from limbench.analysis.runs import ratios
from limbench.analysis.runs.stored import batch_of
from limbench.analysis.tables import speeds, units
from limbench.harness.catalog import manifest
from limbench.harness.support import paths

_INSTALLED_PEER = "openssl"


def of(row: Any, beside: Sequence[Any], listed: Collection[str]) -> dict[str, Any]:
    """`beside` has the rows of its run, and `listed` the variants that are found by name.

    The browser joins the `matrix` and the `options` of several rows into one experiment.
    """
    if row["origin"] != "peer":
        cell = [_variant(row, listed), "--op", row["op"], "--params", row["params"]]
        cell += ["--binding", speeds.binding_of(row)]
        batch = ["--batch", str(batch_of(row))] * bool(batch_of(row))
        energy = ["--energy"] * (not units.is_absent(row["ops_per_joule"]))
        return {
            "bench": shlex.join(["limbench", "bench", *cell, *batch, *energy]),
            "sass": shlex.join(["limbench", "sass", *cell, "--listing"]),
            "matrix": _matrix(row, variants=[cell[0]]),
            "options": [],
        }
    # An experiment needs a variant of ours, so peers alone get a companion.
    ours = [each for each in beside if each["origin"] != "peer"]
    rival = ratios.best(r for r in ours if (r["op"], r["params"]) == (row["op"], row["params"]))
    name = row["variant"].partition(":")[0]
    return {
        "matrix": _matrix(row, variants=[], peers=[row["variant"]]),
        "companion": rival and _matrix(rival, variants=[_variant(rival, listed)]),
        "options": [shlex.join(["--peer", f"path/to/{name}"])] * (name != _INSTALLED_PEER),
    }


def _variant(row: Any, listed: Collection[str]) -> str:
    """A run does not say where a variant from elsewhere lay."""
    name = row["variant"].partition(":")[0]
    if name in listed:
        return str(row["variant"])
    is_example = (paths.PACKAGE / "examples" / name / manifest.FILE_NAME).is_file()
    return f"{'examples' if is_example else 'path/to'}/{row['variant']}"


def _matrix(row: Any, **who: list[str]) -> str:
    """As JSON, which is YAML too, and stays on one line whatever the names hold."""
    problem = {"ops": [row["op"]], "params": [row["params"]], "bindings": [speeds.binding_of(row)]}
    return json.dumps({**who, **problem, **({"batches": [batch_of(row)]} if batch_of(row) else {})})
