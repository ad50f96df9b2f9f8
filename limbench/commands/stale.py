"""Which stored measurements are of other machine code than today's."""

from pathlib import Path

from limbench.analysis.runs import stored
from limbench.analysis.runs.staleness import Sources
from limbench.analysis.tables import blocks, constant_time, tasks
from limbench.harness.staleness import fingerprints, recompile
from limbench.harness.store import KEY, Record
from limbench.harness.support import paths


def stale_cells(results: Path, *, keep: bool = False, jobs: int | None = None) -> list[Record]:
    """Among the newest rows of every kind. What is kept spares a clone the compiling."""
    judge, runs = recompile.settle(results, jobs), stored.load_runs(results)
    if keep:
        codes = recompile.stored_codes(runs, judge)
        recompile.try_again(codes, judge, jobs)
        proofs = filter(None, map(judge.proof, codes))
        paths.write_text(Path("configs", fingerprints.FILE_NAME), fingerprints.as_text(proofs))
    today = Sources()
    newest = stored.newest_rows(runs, today)
    for gpu in dict.fromkeys(run.manifest["gpu"] for run in runs):
        own = [run for run in runs if run.manifest["gpu"] == gpu]
        newest += [
            row for kind in (blocks, tasks, constant_time) for row in kind.newest(own, today)
        ]
    rows = (row for row in newest if row["stale"])
    cells = dict.fromkeys(tuple((name, row[name]) for name in (*KEY, "run")) for row in rows)
    return list(map(dict, cells))
