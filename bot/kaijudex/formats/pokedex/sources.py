"""Step 1: a file of any kind becomes rows."""

import re
from dataclasses import replace

from kaijudex.formats.decoding import Text, decode, empty_pokedex, is_json
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.json_records import read_json, without_comments
from kaijudex.formats.pokedex.markdown import read_markdown
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.formats.pokedex.sheet import Sheet, counted, sheet_called
from kaijudex.formats.pokedex.workbook import read_workbook
from kaijudex.formats.table import Row, read_rows, unguarded
from kaijudex.language import ngettext


def is_workbook(data: bytes) -> bool:
    """Also true of an encrypted workbook or a .doc file, which begin as an .xls file does."""
    if data.startswith(b"PK\x03\x04") and b"content.xml" in data:
        return b"opendocument.text" not in data
    return bool(re.match(rb"(?s)\xd0\xcf\x11\xe0|PK\x03\x04.*?(xl/|opendocument\.spreads)", data))


def read_sheet(data: bytes, choices: Choices) -> Sheet:
    wanted = choices.sheet
    POKEDEX_FILE.check_size(len(data), data)
    if is_workbook(data):
        sheet = read_workbook(data, choices)
    else:
        text = decode(data, POKEDEX_FILE, choices.encoding)
        if is_json(text.content) or is_json(without_comments(text.content[:4096])):
            sheet = read_json(text.content, wanted)
        else:
            sheet = read_markdown(text.content, wanted) or _read_delimited(text, wanted)
        sheet = replace(sheet, notes=text.notes)
    read = dict.fromkeys(sheet.origins or [sheet.name or ""])
    if others := [name for name in sheet.names if name not in read]:
        note = ngettext(
            "Read the sheet {read}, and not {others}.",
            "Read the sheets {read}, and not {others}.",
            len(read),
            read=quoted_list(read, 5),
            others=quoted_list(others, 5),
        )
        return replace(sheet, notes=(*sheet.notes, note))
    if not sheet.rows:
        raise empty_pokedex()
    return sheet


def _read_delimited(text: Text, wanted: str | None) -> Sheet:
    if wanted is not None:
        sheet_called(wanted, [])
    rows = counted(read_rows(text))
    if "'" in text.content:
        rows = [Row(line, list(map(unguarded, cells))) for line, cells in rows]
    return Sheet(rows)
