"""A run's SASS listings, packed so that hundreds of them fit into one report.

A line of the file is a cell's key and its `listing`: base64 of one zlib stream, which the report's
listing.js reads. The stream holds a line of JSON and then the number of each register, a byte each.
Without those numbers few instructions differ, so the JSON has tables, and columns of indices.
"""

import base64
import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from limbench.harness.store.columns import KEY, Record

FILE_NAME = "listings.jsonl"

_REGISTER = re.compile(r"\bR(\d+)\b")

SourceLine = tuple[str, int, str]
"""A file's name in the include path, a line's number, and its text."""


@dataclass(frozen=True)
class Listed:
    address: int
    times: int
    text: str
    sources: tuple[SourceLine, ...]
    """The innermost first."""


def pack(code: Sequence[Listed], steps: int, distinct: int, issued: int) -> str:
    """In `steps` operations a lane issues `issued` instructions, at `distinct` addresses.

    `code` is all of those or some, by address.
    """
    shapes: dict[str, int] = {}
    lines: dict[SourceLine, int] = {}
    places: dict[tuple[int, ...], int] = {}
    addresses = [0, *(each.address for each in code)]
    sources = (tuple(lines.setdefault(line, len(lines)) for line in each.sources) for each in code)
    columns = {
        "shape": [shapes.setdefault(_REGISTER.sub("R#", each.text), len(shapes)) for each in code],
        "place": [places.setdefault(each, len(places)) for each in sources],
        "advance": [each.address - addresses[i] for i, each in enumerate(code)],
        "times": [each.times for each in code],
    }
    head = {
        **{"steps": steps, "distinct": distinct, "issued": issued},
        **{"lines": list(lines), "shapes": list(shapes), "places": list(places), **columns},
    }
    registers = bytes(int(number) for each in code for number in _REGISTER.findall(each.text))
    packer = zlib.compressobj(9)
    packed = packer.compress(json.dumps(head, separators=(",", ":")).encode() + b"\n")
    packed += packer.flush(zlib.Z_BLOCK)  # the registers get a Huffman code of their own
    return base64.b64encode(packed + packer.compress(registers) + packer.flush()).decode()


def files(counted: Iterable[tuple[Record, str | None]]) -> dict[str, str]:
    """For a run to seal, from each cell's counts and packed listing. Empty if there is none."""
    text = "".join(
        json.dumps({**{name: record[name] for name in KEY}, "listing": listing}) + "\n"
        for record, listing in counted
        if listing
    )
    return {FILE_NAME: text} if text else {}


def read(text: str) -> dict[tuple[str, ...], str]:
    """The packed listings, by their cells' keys."""
    entries = map(json.loads, text.splitlines())
    return {tuple(entry[name] for name in KEY): entry["listing"] for entry in entries}
