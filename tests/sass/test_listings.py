"""The listings that a run stores."""

import base64
import json
import re
import zlib
from collections import Counter
from dataclasses import replace
from itertools import accumulate

import pytest

from helpers import ROOT
from limbench.harness.build.recipes import recipe_for
from limbench.harness.sass import counts, disassemble, excerpt
from limbench.harness.selection import selecting
from limbench.harness.store import listings


@pytest.fixture
def cell():
    (found,) = selecting.matrix(["sos"], [], [])
    return found


def unpacked(listing):
    """Its head, and each instruction's text."""
    line, _, numbers = zlib.decompress(base64.b64decode(listing)).partition(b"\n")
    head, registers = json.loads(line), iter(numbers)
    shapes = (head["shapes"][index] for index in head["shape"])
    return head, [re.sub("#", lambda _: str(next(registers)), shape) for shape in shapes]


def test_a_stored_listing_is_the_counted_code_with_its_source(cell):
    record, listing = counts.stored(cell, "sm_90")
    fresh, counted = counts.count(cell, "sm_90")
    assert record == fresh
    head, code = unpacked(listing)
    *texts, jump = (re.sub(r"`.*", "", str(instruction)) for instruction, _ in counted.lines())
    assert [re.sub(r"(?<=BRA ).*", "", each) for each in code[:-1]] == texts
    assert code[-1] == f"{jump}{head['advance'][0]:#06x}"  # back to the loop's start
    assert head["issued"] == sum(head["times"]) == record["total"] * head["steps"]
    assert "sos/product.cuh" in {file for file, _, _ in head["lines"]}
    for file, number, text in head["lines"]:
        root = ROOT / ("harness/include" if file.startswith("limbench/") else "variants")
        assert (root / file).read_text().splitlines()[number - 1].strip() == text
    assert len(listing) < 10 * len(code)

    text = listings.files([(record, listing)])[listings.FILE_NAME]
    assert listings.read(text) == {tuple(cell.key.values()): listing}


def test_a_stored_listing_needs_no_disassembler_the_second_time(cell, monkeypatch):
    first = counts.stored(cell, "sm_90")
    monkeypatch.delattr(disassemble, "text_of")
    monkeypatch.delattr(counts, "count_kernel")
    assert counts.stored(cell, "sm_90") == first


def test_a_long_listing_keeps_what_is_issued_most_often(cell, monkeypatch):
    _, counted = counts.count(cell, "sm_90")
    issued = Counter({index: 1 + index % 2 for index in range(8)})
    monkeypatch.setattr(excerpt, "MOST_OF_A_LOOP", 5)
    head, _ = unpacked(excerpt.packed(counted.function, issued, 1, recipe_for(cell, "sm_90")))
    assert (head["distinct"], head["issued"]) == (8, 12)
    assert list(accumulate(head["advance"])) == [0x00, 0x10, 0x30, 0x50, 0x70]


def test_a_peers_code_is_not_stored(cell):
    configuration = cell.configuration
    peer = replace(configuration, variant=replace(configuration.variant, peer_version="1"))
    record, listing = counts.stored(replace(cell, configuration=peer), "sm_90")
    assert record["total"] > 0
    assert listings.files([(record, listing)]) == {}
