"""Check, time and disassemble big modular arithmetic on GPUs."""

__version__ = "0.1.0"
