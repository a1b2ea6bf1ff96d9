"""Step 1: a file of any kind becomes rows."""

import re
from dataclasses import replace

from kaijudex.formats.decoding import Text, decode, empty_file, is_json
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex.json_records import read_json
from kaijudex.formats.pokedex.markdown import read_markdown
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.formats.pokedex.sheet import Sheet, bounded, sheet_called
from kaijudex.formats.pokedex.workbook import read_workbook
from kaijudex.formats.table import Row, read_rows, unguarded
from kaijudex.rules.safe_text import quoted


def is_workbook(data: bytes) -> bool:
    """An encrypted workbook and an older Word document begin as an older workbook does."""
    if data.startswith(b"PK\x03\x04") and b"content.xml" in data:
        return b"opendocument.text" not in data
    return bool(re.match(rb"(?s)\xd0\xcf\x11\xe0|PK\x03\x04.*?(xl/|opendocument\.spreads)", data))


def read_sheet(data: bytes, wanted: str | None, encoding: str | None) -> Sheet:
    POKEDEX_FILE.check_size(len(data), data)
    if is_workbook(data):
        sheet = read_workbook(data, wanted)
    else:
        text = decode(data, POKEDEX_FILE, encoding)
        if is_json(text.content):
            sheet = read_json(text.content, wanted)
        else:
            sheet = read_markdown(text.content, wanted) or _read_delimited(text, wanted)
        sheet = replace(sheet, notes=text.notes)
    if others := [name for name in sheet.names if name != sheet.name]:
        note = f"Read the sheet {quoted(sheet.name or '')}, and not {quoted_list(others, 5)}."
        return replace(sheet, notes=(*sheet.notes, note))
    if not sheet.rows:
        raise empty_file(POKEDEX_FILE)
    return sheet


def _read_delimited(text: Text, wanted: str | None) -> Sheet:
    if wanted is not None:
        sheet_called(wanted, [])
    # The file's own size was checked. In UTF-8, a character takes up to four bytes.
    rows = bounded(read_rows(text), max_bytes=4 * len(text.content))
    if "'" in text.content:
        rows = [Row(line, list(map(unguarded, cells))) for line, cells in rows]
    return Sheet(rows)
