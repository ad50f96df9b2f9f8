"""The timed loop as text, with the source line that each instruction came from."""

from pathlib import PurePath

from limbench.harness.sass.counts import Counted
from limbench.harness.sass.listing import Instruction, telling


def listing(title: str, counted: Counted) -> str:
    steps = f"{counted.steps} operation{'s' * (counted.steps > 1)}"
    lines = [
        f"// {title}: one lane's instructions for {steps}",
        "// address, times issued, instruction, source",
    ]
    lines += [f"// {note}" for note in (*counted.doubts, *counted.remarks)]
    targets = {instruction.target for instruction, _ in counted.lines()}
    labels = {index: name for name, index in counted.function.labels.items() if name in targets}
    for index, times in sorted(counted.issued.items()):
        instruction = counted.function.instructions[index]
        if index in labels:
            lines.append(f"{labels[index]}:")
        lines.append(
            f"  {instruction.address:04x} {times:>4}  {instruction!s:<56} // {_source(instruction)}"
        )
    return "\n".join([*lines, ""])


def _source(instruction: Instruction) -> str:
    shown = telling(instruction.sources)
    return " < ".join(f"{PurePath(path).name}:{line}" for path, line in shown)
