"""A table of text, written for a terminal, Markdown, CSV or LaTeX. Every cell stays text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from limbench.analysis.tables.units import ABSENT
from limbench.harness.store import csv_cell, csv_lines

FORMATS = ("table", "md", "csv", "tex")

_NO_VALUE = "not measured|not given|lost|none|no ratio|baseline"
_INTERVAL = r"\S? \([\d.]+ to [\d.]+\).*"
_NUMERIC = re.compile(rf"[-+]?\d[\d.,]*( ?\S{{1,5}}| to [\d.]+|{_INTERVAL})?|{ABSENT}|{_NO_VALUE}|")
_LATEX = {
    **{mark: f"\\{mark}" for mark in "_&%#${}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "\n": " "},
    **{ABSENT: "--", "\u00b5": r"$\mu$", "\u00d7": r"$\times$", "\u2020": r"\dag{}"},
}


def latex_text(text: str) -> str:
    """LaTeX stops at letters that its fonts lack, so those beyond Latin-1 are spelled out."""
    return "".join(
        _LATEX.get(c) or (c if ord(c) < 256 else f"{{[}}U+{ord(c):04X}{{]}}") for c in text
    )


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_|<>&\[\]]", r"\\\g<0>", text).replace("\n", " ")


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, object]], notes: Sequence[str] = ()) -> "Table":
        """From rows that name their columns."""
        header = list(rows[0]) if rows else []
        return cls(header, [list(map(str, row.values())) for row in rows], notes)

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds quantities, which align to the right."""
        columns = [[row[i] for row in self.rows] for i in range(len(self.header))]
        return [
            any(map(_has_digit, column)) and all(map(_NUMERIC.fullmatch, column))
            for column in columns
        ]

    def render(self, form: str) -> str:
        writers = {"table": self.plain, "md": self.markdown, "csv": self.csv, "tex": self.latex}
        return writers[form]()

    def plain(self) -> str:
        """One line a row, whatever the terminal's width."""
        lines = [self.header, *self.rows]
        layout = list(
            zip((max(map(len, c)) for c in zip(*lines, strict=True)), self.numeric, strict=True)
        )
        text = [
            "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, (width, right) in zip(line, layout, strict=True)
            ).rstrip()
            for line in lines
        ]
        return "\n".join([*text, *self.notes, ""])

    def markdown(self) -> str:
        header, *rows = ([*map(markdown_text, row)] for row in (self.header, *self.rows))
        rule = ["--:" if right else "---" for right in self.numeric]
        lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
        return "\n".join([*lines, *(f"\n{markdown_text(note)}" for note in self.notes), ""])

    def csv(self) -> str:
        rows = (self.header, *self.rows)
        return csv_lines(["" if cell == ABSENT else csv_cell(cell) for cell in row] for row in rows)

    def latex(self) -> str:
        """A tabular for the booktabs package, to go inside the paper's own table and caption."""
        header, *rows = (
            " & ".join(map(latex_text, row)) + r" \\" for row in (self.header, *self.rows)
        )
        columns = "".join("r" if right else "l" for right in self.numeric)
        notes = [f"% {' '.join(note.split())}" for note in self.notes]
        body = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return "\n".join([*notes, rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])
