"""The generated end of a page of the manual: which claims hold, and the timings of whole tasks.

A page is written by hand down to its marker, a comment that names its sections of the report.
`make docs` rewrites what follows it.
"""

import re
from pathlib import Path

from limbench.analysis.exhibits.tables import table_of
from limbench.analysis.query import claims, counts, plan
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.tables.text import Table, markdown_text

_MARKER = re.compile(r"^<!-- generated from (.+) -->$", re.MULTILINE)


def dataset_of(results: Path, gpu: str | None = None) -> Dataset:
    """The runs' own instruction counts stand in for fresh ones, so that no compiler is needed."""
    stored = [
        record for file in sorted(results.glob("*/*/sass.json")) for record in counts.read(file)
    ]
    return Dataset(results, gpu, counts={"stored": stored})


def sections_of(page: str) -> list[plan.Section]:
    by_file = dict(zip((path.name for path in plan.files()), plan.sections(), strict=True))
    return [by_file[Path(file).name] for files in _MARKER.findall(page) for file in files.split()]


def refreshed(page: str, data: Dataset) -> str:
    marker = _MARKER.search(page)
    if marker is None:
        return page
    sections = sections_of(page)
    findings = [claims.judge(claim, data) for section in sections for claim in section.claims]
    parts = [page[: marker.end()] + "\n", _scope(sections, data), *_verdicts(findings)]
    parts += _published([each for section in sections for each in section.published_exhibits])
    for exhibit in (each for section in sections for each in section.exhibits):
        if not exhibit.is_figure and exhibit.kind.text() == "tasks":
            parts += [markdown_text(exhibit.caption) + "\n", table_of(exhibit, data).markdown()]
    return "\n".join(parts)


def _scope(sections: list[plan.Section], data: Dataset) -> str:
    stored = {run.manifest["name"] for run in data.runs}
    selectors = [exhibit.options for each in sections for exhibit in each.exhibits]
    selectors += [claim.of for each in sections for claim in each.claims]
    named = (name for each in selectors if "run" in each for name in each["run"].texts())
    absent = [f"`{name}`" for name in dict.fromkeys(named) if name not in stored]
    lacking = f"\nThere is no stored run yet of {', '.join(absent)}." if absent else ""
    return (
        f"Judged from the stored runs on {markdown_text(data.device)}. "
        f"`make` draws the exhibits into `results/report.html`.{lacking}\n"
    )


def _verdicts(findings: list[claims.Finding]) -> list[str]:
    """The table, and its numbered reasons. Claims that fail for one reason share a note."""
    if not findings:
        return []
    notes: dict[str, int] = {}
    rows = []
    for finding in findings:
        claim, verdict = finding.claim, finding.verdict
        if finding.note:
            verdict += f" ({notes.setdefault(finding.note, len(notes) + 1)})"
        rows.append([claim.text, claim.published, finding.measured, verdict])
    headings = ["Claim", "Published", "Here", "Verdict"]
    if len({finding.claim.published for finding in findings}) == 1:  # as for our own claims
        headings, *rows = ([row[0], *row[2:]] for row in [headings, *rows])
    table = Table(headings, rows).markdown()
    reasons = "".join(f"{number}. {markdown_text(text)}\n" for text, number in notes.items())
    return [table, reasons] if reasons else [table]


def _published(listed: list[plan.PublishedExhibit]) -> list[str]:
    if not listed:
        return []
    lines = ["| In the paper | It shows | Here |", "| --- | --- | --- |"]
    for each in listed:
        ours = ", ".join(f"`{name}`" for name in each.ours)
        here = ". ".join(filter(None, [ours, markdown_text(each.remark)]))
        cells = [markdown_text(each.label), markdown_text(each.shows), here]
        lines.append(f"| {' | '.join(cells)} |")
    return ["### The paper's tables and figures\n", "\n".join([*lines, ""])]
