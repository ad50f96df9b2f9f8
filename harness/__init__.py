"""Builds, checks, times and disassembles variants. It knows none of them by name."""
