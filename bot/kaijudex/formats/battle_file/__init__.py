"""Reads and writes a battle file: the names of monsters in order of arrival."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from kaijudex.errors import FileRefused
from kaijudex.formats.battle_file import lists, tables
from kaijudex.formats.battle_file.lines import MAX_TITLES, distinct, renamed, too_many_names
from kaijudex.formats.battle_file.slips import notes_on_slips
from kaijudex.formats.decoding import DELIMITERS, Text, decode, line_number
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES
from kaijudex.rules.names import MAX_NAME_LENGTH, is_tidy, tidy
from kaijudex.rules.safe_text import quoted

AS_WRITTEN = "# Names, exactly as written"
"""Below this first line, nothing is taken for a heading, a list or a table."""

_TYPE_NAMES = "Type one name a line."
_FILLED_LINE = re.compile(f"[^\\s{DELIMITERS}][^\n]*")


@dataclass(frozen=True)
class Arrivals:
    names: list[str]
    notes: tuple[str, ...]


def read_battle(data: bytes) -> Arrivals:
    return _read(decode(data, BATTLE_FILE), "That file", BATTLE_FILE.expected)


def read_typed_battle(data: bytes) -> Arrivals:
    """The same, for what was typed into a form. Its refusals speak of no file."""
    try:
        text = decode(data, BATTLE_FILE)
    except FileRefused:
        raise FileRefused(f"That looks like code or data, and not names. {_TYPE_NAMES}") from None
    return _read(text, "What you typed", _TYPE_NAMES)


def write_battle(names: list[str]) -> bytes:
    """A file that reads back as these very names, even if the first is `Monster`."""
    plain = "\n".join([*names, ""]).encode()
    with suppress(FileRefused):
        if read_battle(plain).names == names:
            return plain
    return f"{AS_WRITTEN}\n".encode() + plain


def _read(text: Text, source: str, advice: str) -> Arrivals:
    notes = list(text.notes)
    lines = _lines(text.content)
    if lines and lines[0] == AS_WRITTEN:
        names = renamed(lines[1:], tidy)
        different = distinct(names)
    else:
        names, different = _names(lines, text.delimiter or DELIMITERS, notes, advice)
    if not names:
        raise FileRefused(f"{source} is empty: it lists no names. {advice}")
    if len(names) > MAX_BATTLE_NAMES:
        raise too_many_names()
    if max(map(len, different)) > MAX_NAME_LENGTH:
        raise _name_too_long(names, text.content, source, advice)
    return Arrivals(names, (*notes, *notes_on_slips(different, text.content)))


def _lines(content: str) -> list[str]:
    """Split only what is known to be few enough lines, so that a refusal takes little memory."""
    most = MAX_BATTLE_NAMES + MAX_TITLES + 1  # Titles and a heading are not names.
    if content.count("\n") <= most:
        return content.rstrip("\n").split("\n")
    if next(islice(_FILLED_LINE.finditer(content), most, None), None):
        raise too_many_names()
    return _FILLED_LINE.findall(content)


def _names(
    lines: list[str], delimiters: str, notes: list[str], advice: str
) -> tuple[list[str], list[str]]:
    """The names, and the same without most repeats. Each choice of reading adds to `notes`."""
    different = distinct(lines)
    text = " ".join(different)
    if text and is_tidy(text) and not tables.has_cells(text):  # Most files are this clean.
        cells = lines
    else:
        cells = tables.one_name_each(lines, delimiters, notes, advice)
    names = lists.without_markup(cells, text, notes)
    return names, different if names is lines else distinct(names)


def _name_too_long(names: Iterable[str], content: str, source: str, advice: str) -> FileRefused:
    name = next(name for name in names if len(name) > MAX_NAME_LENGTH)
    long_line = re.search(f"^.{{{MAX_NAME_LENGTH + 1}}}", content, re.MULTILINE)
    where = f"Line {line_number(content, long_line.start())}" if long_line else source
    return FileRefused(
        f"{where} has a name over the limit of {MAX_NAME_LENGTH} characters: {quoted(name)}. "
        + advice
    )
