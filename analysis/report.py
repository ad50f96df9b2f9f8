"""Every figure and table, the LaTeX macros, and the HTML report that gathers them."""

import base64
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
import pandas as pd

from limbench.analysis import (
    blocks,
    cause_figures,
    claims,
    plan,
    report_tables,
    setting_figures,
    speed_figures,
    speeds,
    standings,
    step_figures,
    style,
    sustained,
    trade_off,
)
from limbench.analysis.evidence import Evidence
from limbench.analysis.plan import Exhibit, Options, Section
from limbench.analysis.tables import Table, latex_text, markdown_text
from limbench.harness import paths, store
from limbench.harness.progress import bar

_FIGURES: dict[str, Callable[[Evidence, Options], speed_figures.Drawn]] = {
    "standings": standings.figure,
    "bars": speed_figures.bars,
    "lines": speed_figures.lines,
    "settings": setting_figures.settings,
    "steps": step_figures.steps,
    "trade-off": trade_off.figure,
    "occupancy": cause_figures.occupancy,
    "mix": cause_figures.mix,
    "additions": cause_figures.additions,
    "blocks": blocks.figure,
}
_TABLES: dict[str, Callable[[Evidence, Options], Table]] = {
    "ranking": report_tables.ranking,
    "measurements": report_tables.measurements,
    "best": report_tables.best,
    "counts": report_tables.counts,
    "pipes": report_tables.pipes,
    "counters": report_tables.counters,
    "published": report_tables.published,
    "blocks": blocks.table,
    "sustained": sustained.table,
}
_STALE_NOTE = f"{speeds.STALE} Stale: the source has changed since this was measured."


@dataclass(frozen=True)
class Shown:
    exhibit: Exhibit
    table: Table | None = None
    image: str = ""
    """A data URL."""


def write(evidence: Evidence, results: Path) -> plan.Outputs:
    sections, outputs = plan.sections(), plan.Outputs.under(results)
    shown: dict[str, Shown] = {}
    exhibits = [exhibit for section in sections for exhibit in section.exhibits]
    with bar("Drawing", len(exhibits)) as advance:
        for exhibit in exhibits:
            draw = _figure if exhibit.is_figure else _table
            shown[exhibit.name] = draw(exhibit, evidence, exhibit.files(results))
            advance(1)
    paths.write_text(outputs.macros, "".join(_macros(sections, evidence)))
    paths.write_text(outputs.summary, summary(evidence))
    paths.write_text(outputs.provenance, evidence.provenance() + "\n")
    paths.write_text(outputs.html, _html(sections, shown, evidence))
    return outputs


def _absence(exhibit: Exhibit, evidence: Evidence) -> str:
    if "experiment" in exhibit.options:
        return "No instruction counts were given. Snakemake makes them."
    where = f" on {evidence.device}" if evidence.runs else ""
    return f"No stored run{where} has this."


def _figure(exhibit: Exhibit, evidence: Evidence, files: dict[str, Path]) -> Shown:
    figure, rows = _FIGURES[exhibit.kind.text(_FIGURES)](evidence, exhibit.options)
    notes = [_absence(exhibit, evidence)] if figure is None else list(_notes(rows, evidence))
    if figure is None:
        figure, (axes,) = style.panels([0.01], extra=0.1)
        axes.set_axis_off()
    style.save(figure, files, " ".join(notes))
    records = [{str(name): value for name, value in row.items()} for row in rows.to_dict("records")]
    paths.write_text(files["csv"], store.csv_text(records, list(rows.columns)))
    return Shown(
        exhibit,
        image="data:image/png;base64," + base64.b64encode(files["png"].read_bytes()).decode(),
    )


def _notes(rows: pd.DataFrame, evidence: Evidence) -> Iterator[str]:
    yield (
        f"Compiled for {', '.join(sorted(set(rows['arch'])))}."
        if "arch" in rows
        else f"Measured on {evidence.device}."
    )
    if "verified" in rows and not rows["verified"].all():
        yield "Hatched: a peer's own benchmark, not verified."
    if "stale" in rows and rows["stale"].any():
        yield _STALE_NOTE


def table_of(exhibit: Exhibit, evidence: Evidence) -> Table:
    table = _TABLES[exhibit.kind.text(_TABLES)](evidence, exhibit.options)
    if not table.rows:
        return Table([report_tables.NOT_MEASURED], [[_absence(exhibit, evidence)]])
    stale = any(speeds.STALE in cell for row in table.rows for cell in row)
    return Table(table.header, table.rows, [*table.notes, *[_STALE_NOTE] * stale])


def _table(exhibit: Exhibit, evidence: Evidence, files: dict[str, Path]) -> Shown:
    table = table_of(exhibit, evidence)
    for form, path in files.items():
        paths.write_text(path, table.render(form))
    return Shown(exhibit, table)


def _macros(sections: list[Section], evidence: Evidence) -> Iterator[str]:
    values = {"Gpu": evidence.device}
    for name, options in (macro for section in sections for macro in section.macros.items()):
        found = evidence.quantity(options)
        values[name] = found.text.replace(" ", "\0") if found else report_tables.NOT_MEASURED
    yield f"% {' '.join(evidence.provenance().split())}\n"
    for name, text in values.items():
        body = latex_text(text).replace("\0", r"\,")
        yield f"\\newcommand{{\\limbench{name}}}{{{body}}}\n"


def summary(evidence: Evidence) -> str:
    """The tables of the opening section, in Markdown."""
    parts = ["# Results\n", markdown_text(evidence.provenance()) + "\n"]
    for exhibit in (each for each in plan.sections()[0].exhibits if not each.is_figure):
        parts += [markdown_text(exhibit.caption) + "\n", table_of(exhibit, evidence).markdown()]
    return "\n".join(parts)


def _html(sections: list[Section], shown: dict[str, Shown], evidence: Evidence) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    failures = [
        {**cell, "run": run.name}
        for run in evidence.runs
        for cell in run.cells.to_dict("records")
        if cell["status"] not in ("ok", "unsupported")
    ]
    return environment.get_template("report.html").render(
        evidence=evidence,
        sections=sections,
        shown=shown,
        failures=failures,
        judge=lambda claim: claims.judge(claim, evidence),
    )
