"""The tables of a Markdown page. Those with the same header are one sheet.

markdown-it-py is too slow for the limits: it takes seconds over 64 KiB of brackets.
"""

import html
import re
from collections.abc import Callable, Collection
from operator import itemgetter

from kaijudex.formats.limits import MAX_COLUMNS
from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import (
    MAX_SHEET_ROWS,
    Sheet,
    bounded,
    chosen_or_longest,
    too_many_columns,
    too_many_rows,
)
from kaijudex.formats.table import Row
from kaijudex.language import pgettext

_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-|: \t]+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_IMAGE = re.compile(r"!\[(?P<label>[^\[\]]*)\]\((?P<address>[^()\s]*+)[^()]*\)")
_MAY_BE_MARKUP = re.compile(r"[\[*_`<&\\]")
_MARKUP: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"), itemgetter(1)),
    (re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)([^*_`\\]+)\1(?!\w)"), itemgetter(2)),
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"(?<!\\)</?(a|b|i|em|strong|span)( [^<>]*)?>", re.IGNORECASE), ""),
    (re.compile(r"\\([^\w\s])"), itemgetter(1)),
    (re.compile(r"&#?\w{1,8};"), lambda entity: html.unescape(entity[0])),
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
    return {
        pgettext("in a Markdown file", "Table {number}", number=number): table
        for number, table in enumerate(by_header.values(), 1)
    }


def _cells(line: str, of_words: Collection[int] = ()) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"), MAX_COLUMNS)
    if len(cells) > MAX_COLUMNS and cells.pop().strip("| "):
        raise too_many_columns()
    return [
        _without_markup(cell, index in of_words) if _MAY_BE_MARKUP.search(cell) else cell
        for index, cell in enumerate(cells)
    ]


def _without_markup(cell: str, is_words: bool) -> str:
    if "![" not in cell:
        cell = cell.strip() if is_words else cell
    elif is_words:  # An icon stands for its label, or only adorns the text beside it.
        cell = _IMAGE.sub("", cell).strip() or ", ".join(label for label, _ in _IMAGE.findall(cell))
    else:
        cell = _IMAGE.sub(itemgetter("address"), cell)
    for markup, text in _MARKUP:
        cell, found = markup.subn(text, cell)
        if found and not _MAY_BE_MARKUP.search(cell):
            break
    return cell
