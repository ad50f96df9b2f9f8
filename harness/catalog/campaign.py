"""The campaign: every part that the report draws on, as configs/campaign.yaml lists them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from limbench.harness.catalog import experiments
from limbench.harness.inputs.documents import Node, names_yaml, read_yaml
from limbench.harness.support import paths

_FILE_NAME = "campaign.yaml"


class Kind(StrEnum):
    EXPERIMENT = "experiment"
    CONSTANT_TIME = "constant-time"
    COUNTERS = "counters"
    SUITE = "suite"


@dataclass(frozen=True)
class Part:
    """It makes one stored run."""

    kind: Kind
    subject: str
    seconds: float | None = None
    """About what it takes on an H100, once its libraries are built."""

    @property
    def name(self) -> str:
        """That of its run."""
        return f"time-{self.subject}" if self.kind is Kind.SUITE else Path(self.subject).stem


def parts() -> list[Part]:
    """Those of a project's own file. Without one: the package's, and the project's experiments."""
    own = Path("configs", _FILE_NAME)
    file = own if own.is_file() else paths.CONFIGS / _FILE_NAME
    listed = read_yaml(file).fields(["parts"])["parts"].items()
    found: dict[str, Part] = {}
    for node in listed:
        if (part := _part(node)).name in found:
            raise node.error(f"two parts are called {part.name}")
        found[part.name] = part
    if file == own:
        return list(found.values())
    added = [
        Part(Kind.EXPERIMENT, name)
        for name, path in experiments.files().items()
        if name not in found and not (paths.CONFIGS / "experiments" / path.name).exists()
    ]
    return [*added, *found.values()]


def experiment_names() -> list[str]:
    """Of the parts that time cells."""
    return [part.subject for part in parts() if part.kind is Kind.EXPERIMENT]


def _part(node: Node) -> Part:
    keys = node.fields(optional=[*Kind, "seconds"])
    if len(kinds := [kind for kind in Kind if kind in keys]) != 1:
        raise node.error(f"a part has one of the keys {', '.join(Kind)}")
    seconds = keys["seconds"].number() if "seconds" in keys else None
    if seconds is not None and not seconds > 0:
        raise keys["seconds"].error("a part takes more than 0 seconds")
    subject = keys[kinds[0]].text()
    if names_yaml(subject):  # from the directory that holds configs/
        subject = str(node.path.parent.parent / subject)
    return Part(kinds[0], subject, seconds)
