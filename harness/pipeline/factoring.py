"""`factor --profile`: a job in turns, each of which ends itself just before the cluster's limit.

A turn is the plain command on a GPU node. It goes on from what the one before has kept.
"""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from limbench.harness.pipeline import cluster as clusters
from limbench.harness.pipeline import workflow
from limbench.harness.pipeline.cluster import Nodes
from limbench.harness.support import locks, paths
from limbench.harness.support.errors import UsageError
from limbench.harness.support.progress import say

_SNAKEFILE = Path(__file__).with_suffix(".smk")
_OUT_OF_TIME = 124
"""The exit status of `timeout`."""
_SECONDS_TO_SPARE = 120
"""For Snakemake to start on the node, and for the command to stop."""


@dataclass(frozen=True)
class Turn:
    directory: Path
    nodes: Nodes
    """The cluster file's first kind of GPU."""

    @classmethod
    def load(cls, directory: str | Path, cluster: str | Path) -> Self:
        return cls(Path(directory), next(iter(clusters.load(Path(cluster)).gpus.values())))

    @property
    def status(self) -> Path:
        return self.directory / "status"

    @property
    def answers(self) -> Path:
        return self.directory / "answers.txt"

    @property
    def messages(self) -> Path:
        return self.directory / "messages.log"

    @property
    def resources(self) -> dict[str, int | str]:
        """With `gres`, the count is in that."""
        several = {"gpu": self.nodes.count} if "gpu" in self.nodes.resources else {}
        return {**self.nodes.resources, **several}

    def command(self) -> list[str]:
        limit = 60 * int(self.nodes.resources["runtime"])
        seconds = max(limit - _SECONDS_TO_SPARE, limit // 2)
        options = json.loads((self.directory / "options.json").read_bytes())
        factor = [sys.executable, "-m", "limbench", "factor", *options]
        return ["timeout", "--foreground", str(seconds), *factor]


def submit(
    numbers: Sequence[int], options: Sequence[str], profile: str | None, cluster: Path | None
) -> int:
    """Prints what the last turn printed, and returns its exit status."""
    cluster = cluster or clusters.DEFAULT
    name = hashlib.sha256(repr((numbers, options)).encode()).hexdigest()[:16]
    turn = Turn.load(Path("build", "factor", name), cluster)
    turn.directory.mkdir(parents=True, exist_ok=True)

    def refuse() -> None:
        raise UsageError(f"this job is running already; see {turn.messages}")

    with locks.exclusive(turn.directory / "lock", if_held=refuse):
        listed = turn.directory / "numbers.txt"
        paths.write_text(listed, "".join(f"{n}\n" for n in numbers))
        arguments = [f"--input={listed}"] * bool(numbers) + list(options)
        paths.write_text(turn.directory / "options.json", json.dumps(arguments))
        settings = {"turn": turn.directory, "cluster": cluster}
        say(f"Submitting. The job's progress will be in {turn.messages}.")
        while True:
            turn.status.unlink(missing_ok=True)
            if not workflow.submit(_SNAKEFILE, profile or "slurm", settings):
                raise UsageError("the cluster's job failed. To go on, run the same command again")
            if (status := int(turn.status.read_text())) != _OUT_OF_TIME:
                break
            say("The job has used its time on the node, and is submitted again.")
        sys.stderr.write(turn.messages.read_text(encoding="utf-8"))
        sys.stdout.write(turn.answers.read_text(encoding="utf-8"))
        return status
