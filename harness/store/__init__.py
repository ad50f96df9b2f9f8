"""The format of a stored run."""

from limbench.harness.store.columns import (
    KEY,
    MEASUREMENT_COLUMNS,
    NO_GPU,
    TASKS,
    Record,
    csv_cell,
    csv_lines,
    csv_text,
)
from limbench.harness.store.runs import FORMAT, MANIFEST, Run, directories, seal

__all__ = [
    "FORMAT",
    "KEY",
    "MANIFEST",
    "MEASUREMENT_COLUMNS",
    "NO_GPU",
    "TASKS",
    "Record",
    "Run",
    "csv_cell",
    "csv_lines",
    "csv_text",
    "directories",
    "seal",
]
