"""The C ABI of include/limbench.h."""

from limbench.harness.abi.guards import GuardedJob
from limbench.harness.abi.library import VERSION, Job, Library
from limbench.harness.abi.records import (
    POISON,
    Arrays,
    Description,
    Device,
    Items,
    ItemStatus,
    Kernel,
    Launch,
    OutOfMemoryError,
    Request,
    Result,
)
from limbench.harness.abi.words import Words, from_words, to_words, words_for

__all__ = [
    "POISON",
    "VERSION",
    "Arrays",
    "Description",
    "Device",
    "GuardedJob",
    "ItemStatus",
    "Items",
    "Job",
    "Kernel",
    "Launch",
    "Library",
    "OutOfMemoryError",
    "Request",
    "Result",
    "Words",
    "from_words",
    "to_words",
    "words_for",
]
