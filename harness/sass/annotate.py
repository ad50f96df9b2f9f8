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
        code = f"  {instruction.address:04x} {times:>4}  {instruction!s:<44}"
        comment = f" // {_source(instruction)}"
        # A long instruction has its source beneath it.
        fits = len(code + comment) <= COLUMNS
        lines += [code + comment] if fits else [code.rstrip(), f"{'':12}{comment}"]
    return "\n".join([*lines, ""])


def _source(instruction: Instruction) -> str:
    shown = telling(instruction.sources)
    return " < ".join(f"{PurePath(path).name}:{line}" for path, line in shown)
