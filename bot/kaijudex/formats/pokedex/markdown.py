"""The tables of a Markdown page. Those with the same header are one sheet."""

import html
import re
from collections.abc import Collection

from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import (
    MAX_SHEET_ROWS,
    Sheet,
    bounded,
    chosen_or_longest,
    too_many_rows,
)
from kaijudex.formats.table import Row

_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-|: \t]+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_IMAGE = re.compile(r"!\[(?P<label>[^\[\]]*)\]\((?P<address>[^()\s]*+)[^()]*\)")
_ENTITY = re.compile(r"&#?\w{1,8};")
_MARKUP = [
    (re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"), r"\1"),
    (re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)([^*_`\\]+)\1(?!\w)"), r"\2"),
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"(?<!\\)</?(a|b|i|em|strong|span)( [^<>]*)?>", re.IGNORECASE), ""),
    (re.compile(r"\\([^\w\s])"), r"\1"),
]


def read_markdown(content: str, wanted: str | None) -> Sheet | None:
    """None if the text has no table."""
    if "|" not in content or not _RULE.search(content):
        return None
    if not (tables := _tables(content.split("\n"))):
        return None
    name = chosen_or_longest(tables, wanted)
    roles = map(role_of, _cells(tables[name][0][1]))
    of_words = {index for index, role in enumerate(roles) if role not in (None, Role.PICTURE)}
    rows = bounded(Row(number, _cells(line, of_words)) for number, line in tables[name])
    return Sheet(rows, has_header=True, name=name, names=tuple(tables))


def _tables(lines: list[str]) -> dict[str, list[tuple[int, str]]]:
    """The numbered lines of each table, under a name such as `Table 1`."""
    by_header: dict[str, list[tuple[int, str]]] = {}
    table: list[tuple[int, str]] | None = None
    count = 0
    for number, line in enumerate(lines, 1):
        if "|" not in line:
            table = None
        elif _RULE.match(line):
            continue
        elif table is not None:
            table.append((number, line))
        elif number < len(lines) and _RULE.match(lines[number]):
            table = by_header.setdefault("".join(line.lower().split()), [(number, line)])
        if (count := count + (table is not None)) > MAX_SHEET_ROWS:
            raise too_many_rows()
    return {f"Table {number}": table for number, table in enumerate(by_header.values(), 1)}


def _cells(line: str, of_words: Collection[int] = ()) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    if re.search(r"[\[*_`<&\\]", line):
        cells = [_without_images(cell, index in of_words) for index, cell in enumerate(cells)]
        for markup, text in _MARKUP:
            cells = [markup.sub(text, cell) for cell in cells]
        cells = [_ENTITY.sub(lambda found: html.unescape(found[0]), cell) for cell in cells]
    return cells


def _without_images(cell: str, is_words: bool) -> str:
    """Where words belong, an icon stands for its label, or only adorns the text beside it."""
    if not is_words:
        return _IMAGE.sub(r"\g<address>", cell)
    return _IMAGE.sub("", cell).strip() or ", ".join(label for label, _ in _IMAGE.findall(cell))
