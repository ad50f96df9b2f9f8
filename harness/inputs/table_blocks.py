"""A long table's numbers, read a block of lines at a time.

Only a line with the header's count of cells, and a plain numeral in each that is wanted, is read
here. Every other goes to the Table itself, which alone passes a line over or refuses one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from limbench.harness.inputs import cell_bounds, numerals
from limbench.harness.inputs.numerals import Mask, Numerals
from limbench.harness.inputs.table_input import Record, Table
from limbench.harness.inputs.text_input import Block


@dataclass(frozen=True)
class Stretch:
    block: Block
    ends_piece: bool
    tangled: bool
    """Its rows may span lines, and go on past its end. They are for `Table.records_to`."""
    numerals: Mapping[str, Numerals] = field(default_factory=dict)


def stretches(table: Table, piece_lines: int) -> Iterator[Stretch | None]:
    """None means that all before it must be dealt with before the next is asked for.

    Pieces end at the same lines however the text arrives, since rounding is judged there.
    """
    text = table.text
    while True:
        if text.pauses():
            yield None
        room = piece_lines - (text.number - table.header.line) % piece_lines
        if (block := text.peek(room)) is None:
            return
        tangled = not cell_bounds.has_a_row_to_a_line(block, table.header.delimiter)
        if not tangled:
            text.skip(block)
        yield Stretch(block, len(block.ends) == room, tangled)
        if tangled:
            yield None


def with_numerals(table: Table, stretch: Stretch, words: Mapping[str, int]) -> Stretch:
    """`words` has each column's most. Any thread may call this, in any order."""
    if stretch.tangled:
        return stretch
    header, read = table.header, {}
    bounds = cell_bounds.find(
        stretch.block, header.delimiter, len(header.names), table.positions.values()
    )
    for name, (starts, ends) in zip(table.positions, bounds.columns, strict=True):
        read[name] = numerals.read(bounds.text, starts, ends, words[name], bare_hex=table.bare_hex)
        if table.bare_hex:  # a, as in a header that comes again, is a numeral too
            alike = (ends - starts == len(name)) & (bounds.text[starts] | 0x20 == ord(name[0]))
            read[name].plain[alike] = False
    return replace(stretch, numerals=read)


def other_records(table: Table, stretch: Stretch, plain: Mask) -> Iterator[Record]:
    """Those of the lines that were not taken as plain."""
    block = stretch.block
    judged = [(table.judges[name], column) for name, column in stretch.numerals.items()]
    return table.records(
        (block.first + at, table.text.tidied(block.first + at, block.line(at)))
        for at in numerals.the_others(plain, judged)
    )
