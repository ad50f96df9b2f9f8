"""A function's control-flow graph and its loops, at the grain of instructions."""

from dataclasses import dataclass
from functools import cached_property

from limbench.harness.sass.listing import Function, Instruction
from limbench.harness.support.errors import UsageError

_ENDS = ("EXIT", "RET", "BPT", "KILL")
_INDIRECT = ("BRX", "BRXU", "JMX", "JMXU")


@dataclass(frozen=True)
class Loop:
    header: int
    body: frozenset[int]


def is_jump(instruction: Instruction) -> bool:
    """Some architectures leave a long loop by a CALL to a local label, and never return."""
    if instruction.mnemonic == "CALL":
        return not is_far_call(instruction) and (instruction.target or "").startswith(".L")
    # BRA.DIV leads to a copy of the code for a diverged warp, which whole warps never take.
    return instruction.mnemonic in ("BRA", "JMP") and ".DIV" not in instruction.opcode


def is_call(instruction: Instruction) -> bool:
    return (
        instruction.mnemonic == "CALL" and not is_jump(instruction) and not is_far_call(instruction)
    )


def is_far_call(instruction: Instruction) -> bool:
    """To code outside the listing, such as printf or a function pointer."""
    return instruction.opcode.startswith("CALL.ABS") or (
        instruction.mnemonic == "CALL" and len(instruction.operands[0].split()) > 1
    )


def ends_path(instruction: Instruction) -> bool:
    return instruction.mnemonic in _ENDS


def is_plain(instruction: Instruction) -> bool:
    """Whether the next instruction follows it, whatever the data."""
    return instruction.mnemonic not in ("BRA", "JMP", "CALL", *_ENDS, *_INDIRECT)


def conditions(instruction: Instruction) -> list[str]:
    """The predicates that must all hold for it to act. A branch may have a second one."""
    found = [instruction.guard] if instruction.guard else []
    if is_jump(instruction):
        found += [each for each in instruction.operands if each.lstrip("!U").startswith("P")]
    return [each for each in found if each not in ("PT", "UPT")]


class Graph:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.code = function.instructions

    def target(self, index: int) -> int:
        return self._place(self.code[index].target or "", self.code[index])

    def _place(self, label: str, instruction: Instruction) -> int:
        if label not in self.function.labels:
            raise UsageError(f"cannot follow `{instruction}` at {instruction.address:#x}")
        return self.function.labels[label]

    def successors(self, index: int) -> list[int]:
        """Within the function: a call goes on at the next instruction."""
        instruction = self.code[index]
        if instruction.mnemonic in _INDIRECT:
            return [self._place(label, instruction) for label in instruction.table or [""]]
        onward = [index + 1] if index + 1 < len(self.code) else []
        if not is_jump(instruction) and not ends_path(instruction):
            return onward
        taken = [self.target(index)] if is_jump(instruction) else []
        return [*(onward if conditions(instruction) else []), *taken]

    @cached_property
    def loops(self) -> list[Loop]:
        """Outer loops before inner ones, those of called functions included."""
        called = [self.target(i) for i, each in enumerate(self.code) if is_call(each)]
        latches: dict[int, list[int]] = {}
        predecessors: dict[int, list[int]] = {}
        seen: set[int] = set()
        for root in (0, *called):
            path, stack = {root}, [(root, self.successors(root))]
            seen.add(root)
            while stack:
                index, pending = stack[-1]
                if not pending:
                    path.remove(stack.pop()[0])
                    continue
                following = pending.pop(0)
                predecessors.setdefault(following, []).append(index)
                if following in path:
                    latches.setdefault(following, []).append(index)
                elif following not in seen:
                    seen.add(following)
                    path.add(following)
                    stack.append((following, self.successors(following)))
        loops = [_natural_loop(header, ends, predecessors) for header, ends in latches.items()]
        return sorted(loops, key=lambda loop: -len(loop.body))

    def innermost(self, index: int) -> Loop | None:
        return next((loop for loop in reversed(self.loops) if index in loop.body), None)

    def outermost_loops(self) -> list[Loop]:
        return [
            loop
            for i, loop in enumerate(self.loops)
            if not any(loop.header in outer.body for outer in self.loops[:i])
        ]


def _natural_loop(header: int, latches: list[int], predecessors: dict[int, list[int]]) -> Loop:
    body, pending = {header}, list(latches)
    while pending:
        if (index := pending.pop()) not in body:
            body.add(index)
            pending += predecessors.get(index, [])
    return Loop(header, frozenset(body))
