"""Finds a sheet's header, below any titles."""

from collections.abc import Sequence

from kaijudex.errors import FileRefused
from kaijudex.formats.pokedex.cells import is_quantity, text_of, types_in
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.known_headings import is_heading, is_sure_heading, meaning_of, role_of
from kaijudex.formats.pokedex.layout import Layout
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.formats.pokedex.sheet import MAX_TITLE_ROWS, Sheet, filled_columns
from kaijudex.formats.pokedex.words import standard_type
from kaijudex.formats.table import Row
from kaijudex.language import _
from kaijudex.rules.names import MAX_NAME_LENGTH, identity

ROWS_TO_JUDGE_BY = 200
_MAX_HEADINGS_JUDGED = 100


def find_header(sheet: Sheet, choices: Choices) -> int | None:
    """Its index among the rows."""
    rows = sheet.rows[:ROWS_TO_JUDGE_BY]
    if sheet.origins:  # Each of the joined sheets has been judged already.
        return 0 if sheet.has_header else None
    if choices.header_row:
        return _index_of_row(choices.header_row, sheet.rows)
    if choices.has_header is False or not rows:
        return None
    if sheet.has_header:
        return 0
    top = rows[:MAX_TITLE_ROWS]
    first_full = next((i for i, row in enumerate(top) if _filled(row) >= 3), len(top))
    for index, row in enumerate(top):
        if _has_chosen_headings(row, choices):
            return index
    # A title with commas looks like a full row, so look a little below the first of those.
    for index, row in enumerate(top[: first_full + 3]):
        if _heads_name_and_type(row):
            return index
    for index, row in enumerate(top[: first_full + 1]):
        if _stands_out(row, rows[index + 1 :]):
            return index
    if first_full == len(top):  # With under three columns, only headings can give roles.
        for index, row in enumerate(top[:3]):
            if _has_only_headings(row, top[index + 1 :]):
                return index
    if choices.has_header:
        return next((i for i, row in enumerate(top) if _filled(row) >= 2), 0)
    return None


def doubtful_heading(layout: Layout, body: Sequence[Row]) -> tuple[int, str] | None:
    """The number of the first complete row, and a cell of it, if that could be a heading."""
    indexes = [layout.roles[role][0] for role in REQUIRED_ROLES if layout.roles[role]]
    complete = (row for row in body[:MAX_TITLE_ROWS] if all(_cell(row, i) for i in indexes))
    if (first := next(complete, None)) is None:
        return None
    if known := _sure_headings(first):
        return first.line, known[0]
    name, *others = (text_of(_cell(first, index)) for index in indexes)
    if layout.roles[Role.TYPE] and any(map(standard_type, types_in(others[0]))):
        return None
    if not others or role_of(name) is Role.NAME:
        return first.line, name
    # In any language, types and places repeat, and their headings do not.
    repeat = False
    for index, heading in zip(indexes[1:], others, strict=True):
        column = [_cell(row, index).casefold() for row in body if row is not first]
        own = set(types_in(heading.casefold()))
        if any(word in cell and word in types_in(cell) for cell in set(column) for word in own):
            return None
        items = [item for cell in column[:ROWS_TO_JUDGE_BY] for item in types_in(cell)]
        repeat |= len(set(items)) < len(items) or all(map(standard_type, items or [""]))
    return (first.line, others[0]) if repeat else None


def second_heading(body: Sequence[Row], name_index: int) -> tuple[int, str] | None:
    """The number and name cell of a row that may translate the header or give its units."""
    if (
        body
        and (name := _cell(body[0], name_index))
        and _stands_out(body[0], body[1:ROWS_TO_JUDGE_BY])
    ):
        return body[0].line, text_of(name)
    return None


def _cell(row: Row, index: int) -> str:
    return row.cells[index][:MAX_NAME_LENGTH].strip() if index < len(row.cells) else ""


def _index_of_row(number: int, rows: Sequence[Row]) -> int:
    for index, row in enumerate(rows):
        if row.line == number:
            return index
    raise FileRefused(
        _("Row {number} is empty, so it cannot be the header. Choose another.", number=str(number))
    )


def _has_only_headings(row: Row, below: Sequence[Row]) -> bool:
    """Such as `Monster,Zone`, or `Name` above names alone."""
    roles = [role_of(cell) for cell in row.cells if cell.strip()]
    return Role.NAME in roles and all(roles) and len(roles) >= max(map(_filled, below), default=0)


def _sure_headings(row: Row) -> list[str]:
    return [text_of(cell) for cell in row.cells[:_MAX_HEADINGS_JUDGED] if is_sure_heading(cell)]


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _has_chosen_headings(row: Row, choices: Choices) -> bool:
    typed = (name for names in choices.columns.values() for name in names if isinstance(name, str))
    wanted = {identity(name) for name in typed if not name.strip().isdecimal()}
    return bool(wanted) and wanted <= {identity(text_of(cell)) for cell in row.cells}


def _heads_name_and_type(row: Row) -> bool:
    meanings = filter(None, map(meaning_of, row.cells[:_MAX_HEADINGS_JUDGED]))
    surest_only = not _sure_headings(row)
    roles = {meaning.role for meaning in meanings if not (surest_only and meaning.rank)}
    return {Role.NAME, Role.TYPE} <= roles


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """True if it has two usual headings, or a word above a column of numbers."""
    roles = [role_of(cell) for cell in row.cells[1:3] if cell.strip().isalpha()]
    if roles == [Role.TYPE, Role.CONTINENT]:
        return True
    if list(map(role_of, filter(str.isalpha, row.cells[:2]))) == [Role.NAME, Role.CONTINENT]:
        return True
    if _sure_headings(row) and sum(map(is_heading, row.cells[:_MAX_HEADINGS_JUDGED])) >= 2:
        return True
    if _filled(row) < 3:
        return False
    columns = filled_columns(other for other in below if other.cells != row.cells)
    return any(
        len(columns[index]) >= 2 and all(map(is_quantity, columns[index]))
        for index, cell in enumerate(row.cells[:_MAX_HEADINGS_JUDGED])
        if cell.strip() and not any(map(str.isdigit, cell))
    )
