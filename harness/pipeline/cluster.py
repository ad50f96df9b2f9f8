"""A cluster file: which nodes build and check, and which kinds of GPU measure."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from limbench.harness.inputs.documents import Node, read_yaml
from limbench.harness.support import paths
from limbench.harness.support.errors import UsageError

DEFAULT = Path("configs", "cluster.yaml")
EXAMPLE = paths.CONFIGS / "profiles" / "slurm" / "example-cluster.yaml"

_CORES = 8
_UNLESS_GIVEN = {"runtime": 120, "mem_mb_per_cpu": 2000}


@dataclass(frozen=True)
class Nodes:
    """What one job asks for."""

    cores: int
    resources: Mapping[str, int | str]
    """By the names that Snakemake's SLURM plugin reads."""
    arch: str = ""
    count: int = 1
    """The GPUs that a job of `factor` shares its curves among. A timing has one."""


@dataclass(frozen=True)
class Cluster:
    cpu: Nodes
    gpus: Mapping[str, Nodes]
    """By the name that the file gives each kind."""


def _positive(node: Node) -> int:
    if (number := node.integer()) < 1:
        raise node.error(f"{node.key} must be at least 1")
    return number


def _matching(node: Node, pattern: str, description: str) -> str:
    if not re.fullmatch(pattern, node.text()):
        raise node.error(f"{node.key} is {description}, not '{node.text()}'")
    return node.text()


_RESOURCES: dict[str, tuple[str, Callable[[Node], int | str]]] = {
    "account": ("slurm_account", Node.text),
    "partition": ("slurm_partition", Node.text),
    "constraint": ("constraint", Node.text),
    "qos": ("qos", Node.text),
    "minutes": ("runtime", _positive),
    "mb_per_core": ("mem_mb_per_cpu", _positive),
    "sbatch": ("slurm_extra", Node.text),
}
_KEYS = ("cores", *_RESOURCES)


def load(path: Path) -> Cluster:
    if not path.exists():
        raise UsageError(
            f"there is no {path}, which names the cluster's partitions and GPUs. "
            f"Start from a copy of {EXAMPLE}"
        )
    shared = read_yaml(path).fields(["gpus"], ["cpu", *_KEYS])
    cpu = shared["cpu"].fields(optional=_KEYS) if "cpu" in shared else {}
    if not (kinds := shared["gpus"].entries()):
        raise shared["gpus"].error("gpus needs at least one kind of GPU")
    for name, node in kinds.items():
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII):
            raise node.error(f"a kind of GPU is named in letters, digits and hyphens, not '{name}'")
    return Cluster(
        _nodes(shared | cpu), {name: _gpus(each, shared) for name, each in kinds.items()}
    )


def _nodes(keys: Mapping[str, Node]) -> Nodes:
    given = {name: read(keys[key]) for key, (name, read) in _RESOURCES.items() if key in keys}
    cores = _positive(keys["cores"]) if "cores" in keys else _CORES
    return Nodes(cores, {**_UNLESS_GIVEN, **given})


def _gpus(kind: Node, shared: dict[str, Node]) -> Nodes:
    keys = kind.fields(["arch"], ["type", "gres", "count", *_KEYS])
    nodes = _nodes(shared | keys)
    resources = dict(nodes.resources)
    if "gres" in keys:
        if key := next((key for key in ("type", "count") if key in keys), None):
            raise keys[key].error(f"with gres, the {key} goes in it, as in gpu:h100:1")
        # With `gpu` beside it, the plugin would pass --gpus too.
        pattern, form = r"\w+(:[\w.]+)?(:\d+)?", "written like gpu:1 or gpu:h100:1, with no hyphen"
        resources["gres"] = _matching(keys["gres"], pattern, form)
    else:
        resources["gpu"] = 1
    if "type" in keys:
        # The plugin takes no other characters. `constraint` or `partition` can pick such a GPU.
        resources["gpu_model"] = _matching(keys["type"], r"[\w.]+", "letters, digits, _ and .")
    arch = _matching(keys["arch"], r"sm_\d+[af]?", "written like sm_90")
    return Nodes(nodes.cores, resources, arch, _positive(keys["count"]) if "count" in keys else 1)
