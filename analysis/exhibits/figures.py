"""From a figure's entry in a section to its files."""

from collections.abc import Callable
from pathlib import Path

from limbench.analysis.exhibits import (
    block_figures,
    cause_figures,
    chance_figures,
    gpu_figures,
    notes,
    setting_figures,
    speed_figures,
    standings,
    task_figures,
    trade_off,
)
from limbench.analysis.plotting import page
from limbench.analysis.query.dataset import Dataset
from limbench.analysis.query.plan import Exhibit, Options
from limbench.analysis.runs.stored import records
from limbench.harness import store
from limbench.harness.support import paths

_KINDS: dict[str, Callable[[Dataset, Options], page.Plot]] = {
    "standings": standings.figure,
    "bars": speed_figures.bars,
    "lines": speed_figures.lines,
    "settings": setting_figures.settings,
    "steps": speed_figures.steps,
    "trade-off": trade_off.figure,
    "occupancy": cause_figures.occupancy,
    "mix": cause_figures.mix,
    "additions": cause_figures.additions,
    "blocks": block_figures.figure,
    "tasks": task_figures.figure,
    "chances": chance_figures.figure,
    "gpus": gpu_figures.figure,
}


def write(exhibit: Exhibit, data: Dataset, results: Path) -> None:
    figure, frame = _KINDS[exhibit.kind.text(_KINDS)](data, exhibit.options)
    rows, files = records(frame), exhibit.files(results)
    if figure is None:
        figure, said = page.panels([])[0], [notes.absence(data, exhibit.options)]
    else:
        has_bars = any(axes.containers for axes in figure.axes)
        said = [*notes.circumstances(rows, data, has_bars=has_bars), *notes.remarks(exhibit, data)]
    page.save(figure, files, " ".join(said))
    paths.write_text(files["csv"], store.csv_text(rows, list(frame.columns)))
