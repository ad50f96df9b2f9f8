"""What was not measured is None in a record, and NaN in a frame."""

from math import isfinite
from typing import Any


def is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, float) and not isfinite(value))
