"""Which of a workbook's sheets to read, and how several become one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from kaijudex.errors import FileRefused
from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices
from kaijudex.formats.pokedex.header_row import find_header
from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES
from kaijudex.formats.pokedex.sheet import Sheet
from kaijudex.rules.names import identity


def may_prefer_another(choices: Choices) -> bool:
    """A choice of header or of main columns is about the first sheet, unless it names another."""
    return choices.has_header is None and choices.columns.keys().isdisjoint(REQUIRED_ROLES)


def has_known_headings(sheet: Sheet) -> bool:
    at = find_header(sheet, NO_CHOICES)
    return at is not None and set(map(role_of, sheet.rows[at].cells)) >= set(REQUIRED_ROLES)


def joined(sheets: Sequence[Sheet], choices: Choices) -> Sheet | None:
    """The sheets that share a header: the chosen sheet's, or else the one with the most rows."""
    openings = Counter(tuple(sheet.rows[0].cells) for sheet in sheets)
    groups: defaultdict[tuple[str, ...], list[Sheet]] = defaultdict(list)
    for sheet in sheets:
        with suppress(FileRefused):  # It lacks the row that was chosen as the header.
            at = find_header(sheet, choices)
            is_shared = openings[tuple(sheet.rows[0].cells)] > 1
            if at is None and is_shared and choices.has_header is None:
                at = 0
            header = () if at is None else tuple(map(identity, sheet.rows[at].cells))
            groups[header].append(replace(sheet, rows=sheet.rows[at:], has_header=bool(header)))
    group = max(groups.values(), key=lambda group: _merit(group, choices), default=[])
    skip = int(bool(group) and group[0].has_header)
    origins = tuple(sheet.name or "" for sheet in group for _ in sheet.rows[skip:])
    if not origins:
        return None
    rows = group[0].rows[:skip] + [row for sheet in group for row in sheet.rows[skip:]]
    return replace(group[0], rows=rows, origins=origins)


def _merit(group: Sequence[Sheet], choices: Choices) -> tuple[bool, bool, int]:
    is_chosen = any(sheet.name == choices.sheet for sheet in group)
    return is_chosen, group[0].has_header, sum(len(sheet.rows) for sheet in group)
