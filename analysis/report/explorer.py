"""What the report's script works from: the rows, their ratios and listings, and the moduli."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from limbench.analysis.query.dataset import Dataset
from limbench.analysis.report import commands, rows
from limbench.analysis.runs import ratios
from limbench.analysis.runs.stored import Run, batch_of, key_of, newest_among
from limbench.analysis.tables import units
from limbench.harness import store
from limbench.harness.build import sources
from limbench.harness.catalog import lookup, manifest
from limbench.harness.catalog.manifest import Variant
from limbench.harness.operations import named
from limbench.harness.store import listings
from limbench.harness.support.errors import UsageError


def gather(data: Dataset, room: int) -> tuple[dict[str, Any], list[str]]:
    """The script's data, and the listings that it points to. Those take at most `room` bytes."""
    measured = [*data.history, *(row for row in data.everywhere if row["gpu"] != data.gpu)]
    shown = newest_among(measured)
    runs = {run.name: run for run in data.all_runs}
    variants = dict(_variants())
    stored = _listings_of(shown, runs)
    places = {listing: index for index, listing in enumerate(_within(room, stored))}
    entries = [
        {
            "id": _id_of(row),
            **rows.entry(row, runs[row["run"]], variants),
            "commands": commands.of(row, runs[row["run"]].measured, variants),
            "has_listing": listing is not None,
            "listing": places.get(listing or ""),
        }
        for row, listing in zip(shown, stored, strict=True)
    ]
    return {
        "gpu": data.gpu,
        "rows": entries,
        "csv_header": store.csv_lines([rows.CSV_COLUMNS]),
        "heats": list(_heats(shown, measured, data.all_runs)),
        "moduli": _moduli(data.all_runs),
    }, list(places)


def _id_of(row: Any) -> str:
    """It is part of an address, so it outlasts new runs of other cells, and of this one."""
    return sources.digest([row["gpu"], *key_of(row), str(batch_of(row))])[:10]


def _variants() -> Iterator[tuple[str, Variant]]:
    """A manifest that is being edited costs its rows their description, and no more."""
    for name, directory in lookup.directories().items():
        with suppress(UsageError):
            yield name, manifest.load(directory)


def _listings_of(shown: Sequence[Any], runs: dict[str, Run]) -> list[str | None]:
    @cache
    def of_run(name: str) -> dict[tuple[str, ...], str]:
        return listings.read(runs[name].text(listings.FILE_NAME) or "")

    return [of_run(row["run"]).get(key_of(row)) for row in shown]


def _within(room: int, stored: Sequence[str | None]) -> Iterator[str]:
    """Each once. The chosen GPU's rows stand first, so the others' are the first to go."""
    for listing in dict.fromkeys(filter(None, stored)):
        if len(listing) <= room:
            room -= len(listing)
            yield listing


def _heats(
    shown: Sequence[Any], measured: Sequence[Any], runs: Sequence[Run]
) -> Iterator[dict[str, Any]]:
    """The oldest first. A row's earlier measurement counts for it if the code was the same."""
    newest = {_id_of(row): row for row in shown}
    by_run: dict[str, list[Any]] = {}
    for row in measured:
        if (now := newest.get(_id_of(row))) and _is_like(row, now):
            by_run.setdefault(row["run"], []).append(row)
    for run in runs:
        for members, estimates in ratios.heats(run, by_run.get(run.name, [])):
            yield {
                "run": run.name,
                "ids": list(map(_id_of, members)),
                "speeds": [units.rate(row["ops_per_s"], 4) for row in members],
                "ratios": [
                    [[units.ratio(each, "\u00d7"), not each.includes(1)] for each in later]
                    for later in estimates
                ],
            }


def _is_like(row: Any, now: Any) -> bool:
    if row["code"] and now["code"]:
        return bool(row["run"] == now["run"] or row["code"].is_like(now["code"]))
    return bool(row["version"] == now["version"])


def _moduli(runs: Sequence[Run]) -> dict[str, str]:
    """Each name's value in hexadecimal: those that limbench knows, and those of the runs."""
    known = {name: hex(named.resolve(name).p) for name in named.names()}
    return known | {name: p for run in runs for name, p in run.manifest["moduli"].items()}
