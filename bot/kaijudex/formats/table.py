"""Text as a spreadsheet exports it: delimiters, quotes and guarded formulas."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.decoding import DELIMITERS, Text
from kaijudex.language import _

# Where Excel splits at semicolons, a formula can also start after one.
_FORMULA_START = "(?='*[=+\\-@＝＋－＠])"
_NEEDS_GUARD = re.compile(f"(^|; ?){_FORMULA_START}")
_GUARD = re.compile(f"(^|; ?)'{_FORMULA_START}")
_CURLY_LIST = re.compile(
    f'"[^"\\n]*"|([{DELIMITERS}] *)“([^“”"\\n,]*,[^“”"\\n]*)”(?=[{DELIMITERS} ]*$)', re.MULTILINE
)
_LINES_TO_JUDGE_BY = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    """As written, without the empty ones at the end."""


def read_rows(text: Text) -> Iterator[Row]:
    """The rows that hold anything, one at a time."""
    delimiter = text.delimiter or _guess_delimiter(text.content)
    content = text.content.replace("\u00a0", " ")  # So that a quote after one still opens a cell.
    if "“" in content:  # Word processors curl the quotes round a list of continents.
        content = _CURLY_LIST.sub(_with_straight_quotes, content)
    line = 1
    try:
        stream, start = io.StringIO(content), 0
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        for cells in reader:
            drop_empty_end(cells)
            if reader.line_num > line and any(_may_hold_a_row(cell, delimiter) for cell in cells):
                # Either a long description or an open quote, which a strict reading refuses.
                written = [content[start : stream.tell()]]
                next(csv.reader(written, reader.dialect, strict=True))
            if len(cells) == 1 and cells[0].count(",") >= 2:
                # A comma file, opened where Excel expects semicolons, is saved as one column.
                cells = next(csv.reader([cells[0].replace("\n", " ")], skipinitialspace=True))
                drop_empty_end(cells)
            if cells:
                yield Row(line, cells)
            line, start = reader.line_num + 1, stream.tell()
    except (csv.Error, ValueError):
        raise FileRefused(
            _(
                "Line {number} has a quotation mark that is never closed, or an enormous cell. "
                "Correct that line and try again.",
                number=str(line),
            )
        ) from None


def write_rows(rows: Iterable[Sequence[str]]) -> bytes:
    """CSV that Excel opens with its accents right and no cell run as a formula."""
    output = io.StringIO()
    plain, quoting = csv.writer(output), csv.writer(output, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Outside straight quotes, curly ones would read back as the ends of one cell.
        writer = quoting if "“" in "".join(row) else plain
        writer.writerow([_NEEDS_GUARD.sub(r"\1'", cell) for cell in row])
    return output.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """The cell without the apostrophes that `write_rows` put before formulas."""
    return _GUARD.sub(r"\1", cell) if "'" in cell else cell


def drop_empty_end(cells: list[str]) -> None:
    while cells and not cells[-1].strip():
        cells.pop()


def _with_straight_quotes(found: re.Match[str]) -> str:
    """A cell that is in straight quotes already stays as it is."""
    return f'{found[1]}"{found[2]}"' if found[1] else found[0]


def _may_hold_a_row(cell: str, delimiter: str) -> bool:
    return any(max(line.count(delimiter), line.count(",")) >= 2 for line in cell.split("\n")[1:])


def _guess_delimiter(content: str) -> str:
    """The one that splits most lines into three; in a tie, the one that comes first in them."""
    found = islice(re.finditer(f"[^\\s{DELIMITERS}][^\n]{{0,2000}}", content), _LINES_TO_JUDGE_BY)
    lines = [re.sub('"[^"]*"', "x", line[0]) for line in found]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [[cell for cell in line.split(delimiter) if cell.strip()] for line in lines]
        return sum(min(len(row), 3) for row in rows), -sum(len(row[0]) for row in rows if row)

    return max(",;\t|", key=fit)
