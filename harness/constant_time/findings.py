"""What was counted for each batch of secrets, and what follows from it."""

from dataclasses import dataclass

from limbench.harness.catalog.cells import Cell
from limbench.harness.constant_time.scalars import CONTROL, REFERENCE

Counts = dict[str, int | str]


@dataclass(frozen=True)
class Finding:
    cell: Cell
    counts: dict[str, Counts]
    """By the name of the batch."""
    place: str = ""
    """The source near which two batches first part, if that is known."""

    def differences(self, batch: str) -> list[str]:
        reference = self.counts[REFERENCE]
        return [name for name, value in self.counts[batch].items() if value != reference[name]]

    @property
    def unsteady(self) -> list[str]:
        """The counts that differ even for the same scalars."""
        return self.differences(CONTROL)

    @property
    def leaking(self) -> list[str]:
        """The steady counts that depend on the scalars."""
        varying = (name for batch in self.counts for name in self.differences(batch))
        return [name for name in dict.fromkeys(varying) if name not in self.unsteady]

    @property
    def passed(self) -> bool:
        return not self.leaking and not self.unsteady

    @property
    def verdict(self) -> str:
        return "differ" if self.leaking else "undecided" if self.unsteady else "equal"

    @property
    def claimed(self) -> bool:
        return self.cell.configuration.constant_time(self.cell.problem.op.name)

    @property
    def as_claimed(self) -> bool:
        """A cell that claims nothing is a control, and shows that the test can see a leak."""
        return self.passed if self.claimed else bool(self.leaking)

    def __str__(self) -> str:
        if self.leaking:
            claim = "against its manifest" if self.claimed else "as its manifest allows"
            near = f"\n  first near {self.place}" if self.place else ""
            return f"{self.cell}: depends on the scalars, {claim}: {', '.join(self.leaking)}{near}"
        if self.unsteady:
            return (
                f"{self.cell}: undecided, since these differ even for the same scalars: "
                f"{', '.join(self.unsteady)}. All other counts are equal."
            )
        return f"{self.cell}: the same for all scalars"
