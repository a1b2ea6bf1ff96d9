"""Reads and writes a battle file: the names of monsters in order of arrival."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.battle_file import lists, tables
from kaijudex.formats.battle_file.lines import MAX_TITLES, Survey, renamed, survey, too_many_names
from kaijudex.formats.battle_file.near_misses import notes_on_slips
from kaijudex.formats.decoding import DELIMITERS, EMPTY_FILE, Text, decode, is_json, line_number
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES
from kaijudex.language import Message, _, lazy
from kaijudex.rules.names import MAX_NAME_LENGTH, is_tidy, tidy
from kaijudex.rules.safe_text import quoted

AS_WRITTEN = "# Names, exactly as written"
"""Below this first line, nothing is taken for a heading, a list or a table."""

_FILLED_LINE = re.compile(f"[^\\s{DELIMITERS}][^\n]*")


@dataclass(frozen=True)
class Arrivals:
    """What was read from a battle file."""

    names: list[str]
    notes: tuple[str, ...]
    text: str
    """The names, one a line."""


class _Origin(NamedTuple):
    """How refusals speak of where the names came from."""

    is_empty: Message
    advice: Message


_FILE = _Origin(EMPTY_FILE, lazy("A battle file has one name a line."))
_FORM = _Origin(lazy("What you typed is empty: it lists no names."), lazy("Type one name a line."))


def read_battle(data: bytes, encoding: str | None = None) -> Arrivals:
    return _read(_plain_text(data, encoding), _FILE)


def read_typed_battle(data: bytes) -> Arrivals:
    """The same, for what was typed into a form. Its refusals speak of no file."""
    try:
        text = _plain_text(data, None)
    except FileRefused:
        cause = _("That looks like code or data, and not names.")
        raise FileRefused(f"{cause} {_FORM.advice()}") from None
    return _read(text, _FORM)


def write_battle(names: list[str]) -> bytes:
    """A file that reads back as these very names, even if the first is `Monster`."""
    plain = "\n".join([*names, ""]).encode()
    with suppress(FileRefused):
        if read_battle(plain).names == names:
            return plain
    return f"{AS_WRITTEN}\n".encode() + plain


def _plain_text(data: bytes, encoding: str | None) -> Text:
    text = decode(data, BATTLE_FILE, encoding)
    if is_json(text.content):
        raise FileRefused(" ".join([_("That file is JSON, not plain text."), _FILE.advice()]))
    return text


def _read(text: Text, source: _Origin) -> Arrivals:
    notes = list(text.notes)
    content = _few_enough_lines(text.content)
    lines = content.split("\n")
    found = survey(lines)
    if lines[0] == AS_WRITTEN:
        names = renamed(lines[1:], tidy)
    else:
        names = lines
        if not _are_bare(found):
            names = tables.one_name_each(
                lines, text.delimiter or DELIMITERS, notes, source.advice()
            )
        names = lists.without_markup(names, found.text, notes)
    if names is not lines:
        found = survey(names)
    if not names:
        raise FileRefused(f"{source.is_empty()} {source.advice()}")
    if len(names) > MAX_BATTLE_NAMES:
        raise too_many_names()
    if found.longest > MAX_NAME_LENGTH:
        raise _name_too_long(names, text.content, source)
    notes += notes_on_slips(found.text, text.content)
    return Arrivals(names, tuple(notes), content if names is lines else "\n".join(names))


def _few_enough_lines(content: str) -> str:
    """Checked before the text is split, so that a refusal takes little memory."""
    most = MAX_BATTLE_NAMES + MAX_TITLES + 1  # Titles and a heading are not names.
    if content.count("\n") <= most:
        return content.rstrip("\n")
    if next(islice(_FILLED_LINE.finditer(content), most, None), None):
        raise too_many_names()
    return "\n".join(_FILLED_LINE.findall(content))


def _are_bare(lines: Survey) -> bool:
    """Whether no line is blank, untidy or divided into cells."""
    text = lines.text.replace("\n", " ")
    return bool(text) and is_tidy(text) and not tables.has_cells(text)


def _name_too_long(names: Iterable[str], content: str, source: _Origin) -> FileRefused:
    name = next(name for name in names if len(name) > MAX_NAME_LENGTH)
    long_line = re.search(f"^.{{{MAX_NAME_LENGTH + 1}}}", content, re.MULTILINE)
    fields = {"limit": MAX_NAME_LENGTH, "name": quoted(name)}
    if long_line:
        number = str(line_number(content, long_line.start()))
        cause = _(
            "Line {number} has a name over the limit of {limit} characters: {name}.",
            number=number,
            **fields,
        )
    else:
        cause = _("{name} is over the limit of {limit} characters.", **fields)
    return FileRefused(f"{cause} {source.advice()}")
