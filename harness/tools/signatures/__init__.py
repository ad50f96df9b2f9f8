"""Keys, signatures and messages as bytes: to an operation's integer columns, and results back."""

from limbench.harness.tools.signatures.cells import UNREADABLE_SECRET, CellError, secret_columns
from limbench.harness.tools.signatures.columns import missing
from limbench.harness.tools.signatures.conventions import Conventions, form
from limbench.harness.tools.signatures.forms import Form

__all__ = [
    "UNREADABLE_SECRET",
    "CellError",
    "Conventions",
    "Form",
    "form",
    "missing",
    "secret_columns",
]
