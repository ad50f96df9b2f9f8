"""The timed loop as text, with the source line that each instruction came from."""

from pathlib import PurePath

from limbench.harness.sass.counts import Counted
from limbench.harness.sass.listing import Instruction, telling
from limbench.harness.support.progress import COLUMNS, wrapped


def listing(title: str, counted: Counted) -> str:
    steps = f"{counted.steps} operation{'s' * (counted.steps > 1)}"
    heads = [
        f"{title}: one lane's instructions for {steps}",
        "address, times issued, instruction, source",
        *counted.doubts,
        *counted.remarks,
    ]
    lines = [wrapped(f"// {head}", "// ") for head in heads]
    targets = {instruction.target for instruction, _ in counted.lines()}
    labels = {index: name for name, index in counted.function.labels.items() if name in targets}
    for index, times in sorted(counted.issued.items()):
        instruction = counted.function.instructions[index]
        if index in labels:
            lines.append(f"{labels[index]}:")
        code = f"  {instruction.address:04x} {times:>4}  {instruction!s:<44} // "
        lines.append(code + _source(instruction, COLUMNS - len(code)))
    return "\n".join([*lines, ""])


def _source(instruction: Instruction, room: int) -> str:
    """The line itself, and where it was inlined if there is room for that."""
    places = [f"{PurePath(path).name}:{line}" for path, line in telling(instruction.sources)]
    whole = " < ".join(places)
    return whole if len(whole) <= room else "".join(places[:1])
