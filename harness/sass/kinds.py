"""What an instruction does, and which pipe it occupies."""

from limbench.harness.sass.listing import Instruction

# The measured instruction that stands for each kind, and what else is of that kind.
_MNEMONICS = {
    "IMAD": "IMAD IMUL",
    "IADD3": "IADD3 IADD LOP3 SEL SHF ISETP MOV PRMT LEA P2R R2P PLOP3 IMNMX VIMNMX IABS FSEL",
    "DFMA": "DFMA DADD DMUL DSETP",
    "FFMA": "FFMA FADD FMUL",
    "SHFL": "SHFL",
    "IMMA": "IMMA",
}
_KINDS = {mnemonic: kind for kind, names in _MNEMONICS.items() for mnemonic in names.split()}

OTHER = "other"
KINDS = ("IMAD.WIDE", *_MNEMONICS, OTHER)


def kind_of(opcode: str) -> str:
    """IMAD.WIDE and IMAD.HI take two slots of the multiplier; every other IMAD takes one."""
    mnemonic, *modifiers = opcode.split(".")
    kind = _KINDS.get(mnemonic, OTHER)
    return "IMAD.WIDE" if kind == "IMAD" and {"WIDE", "HI"} & {*modifiers} else kind


def multiplies(instruction: Instruction) -> bool:
    """Whether it multiplies integers, as against moving, adding or shifting on the multiplier."""
    mnemonic, *modifiers = instruction.opcode.split(".")
    if _KINDS.get(mnemonic) != "IMAD" or {"MOV", "SHL", "IADD"} & {*modifiers}:
        return False
    factors = [each for each in instruction.operands[1:] if not each.startswith("P")][:2]
    shifts = modifiers == ["U32"] and factors[1].startswith("0x")
    return not shifts and not {"RZ", "URZ", "0x1"} & {*factors}
