"""The application's blocks, as a table and as a figure."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from limbench.analysis import speeds, style, units
from limbench.analysis.evidence import Evidence, matches
from limbench.analysis.plan import Options
from limbench.analysis.speed_figures import Drawn, plain_ticks
from limbench.analysis.stored import Run, is_stale, key_of
from limbench.analysis.tables import Table
from limbench.harness.errors import Status

_AXES = {"ops_per_s": "transactions per second", "latency_s": "seconds for the block"}


def newest(runs: Iterable[Run]) -> list[dict[str, Any]]:
    """Each cell's blocks from the last run that has any, unless it has since been found wrong."""
    kept: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for run in runs:
        for cell in run.cells.to_dict("records"):
            if Status(cell["status"]).failed:
                kept.pop(key_of(cell), None)
        rows = [
            {**run.sourced(r), "run": run.name} for r in run.table("blocks.csv").to_dict("records")
        ]
        kept |= {key: [r for r in rows if key_of(r) == key] for key in map(key_of, rows)}
    return [
        {**row, "stale": stale}
        for rows in kept.values()
        for stale in [is_stale(rows[0])]
        for row in rows
    ]


def _chosen(evidence: Evidence, options: Options) -> list[dict[str, Any]]:
    return [row for row in newest(evidence.runs) if matches(row, options)]


def _division(row: Any) -> str:
    return "whole" if row["threads"] == 1 else f"{row['threads']} threads, pieces of {row['piece']}"


def table_of(rows: list[dict[str, Any]]) -> Table:
    """Each row beside the fastest variant for the CPU, on the same block in the same run."""

    def work(row: Any) -> tuple[str, str, int, str]:
        return row["op"], row["params"], row["block"], row["run"]

    lines = []
    for row in sorted(rows, key=lambda row: (work(row), row["latency_s"])):
        on_cpu = [r["latency_s"] for r in rows if r["device"] == "cpu" and work(r) == work(row)]
        ends = [units.quantity(row[f"latency_{end}_s"], "s") for end in ("low", "high")]
        lines.append(
            [
                *(row["op"], units.short(row["params"]), str(row["block"]), speeds.label_of(row)),
                *(_division(row), str(row["rounds"]), units.quantity(row["latency_s"], "s")),
                units.ABSENT if units.ABSENT in ends else " to ".join(ends),
                units.rate(row["ops_per_s"]),
                units.digits(min(on_cpu) / row["latency_s"]) if on_cpu else units.ABSENT,
            ]
        )
    header = ["op", "params", "block", "variant", "division", "rounds", "latency", "95% interval"]
    return Table([*header, "throughput", "over the CPU"], lines)


def table(evidence: Evidence, options: Options) -> Table:
    return table_of(_chosen(evidence, options))


def figure(evidence: Evidence, options: Options) -> Drawn:
    """A panel for each scheme and curve. A dashed line is a block that goes to the GPU whole."""
    y = options["y"].text(_AXES) if "y" in options else "ops_per_s"
    frame = pd.DataFrame(_chosen(evidence, options))
    if frame.empty:
        return None, frame
    frame = frame.drop(columns="source_hash").sort_values(["op", "params", "variant", "block"])
    groups = frame.groupby(["op", "params"])
    drawing, panels = style.panels([1.9] * len(groups), extra=0.65)
    for axes, ((op, params), panel) in zip(panels, groups, strict=True):
        for place, (_, points) in enumerate(panel.groupby(["variant", "binding", "threads"])):
            first = points.to_dict("records")[0]
            ends = points[["latency_low_s", "latency_high_s"]].to_numpy(float).T
            ends = ends if y == "latency_s" else points["block"].to_numpy() / ends[::-1]
            whole = first["device"] == "gpu" and first["threads"] == 1
            axes.errorbar(
                points["block"],
                points[y],
                yerr=abs(ends - points[y].to_numpy()),
                label=speeds.family_of(first) + speeds.STALE * first["stale"] + ", whole" * whole,
                color=style.colour_of(first),
                marker=style.MARKERS[place % len(style.MARKERS)],
                linestyle="--" if whole else "-",
                elinewidth=0.5,
            )
        axes.set(xscale="log", yscale="log", xlabel="transactions in the block", ylabel=_AXES[y])
        axes.set_title(f"{op}, {units.short(str(params))}")
        plain_ticks(axes, sorted(set(panel["block"])))
    legend = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    drawing.legend(legend.values(), legend, loc="outside upper center", ncols=3)
    return drawing, frame
