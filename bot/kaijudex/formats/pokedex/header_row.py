"""Finds a sheet's header, below any titles."""

from collections.abc import Sequence

from kaijudex.formats.pokedex.cells import is_quantity, text_of
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.known_headings import is_heading, is_sure_heading, meaning_of, role_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import MAX_TITLE_ROWS, Sheet, filled_columns
from kaijudex.formats.table import Row
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity

ROWS_TO_JUDGE_BY = 200
_MAX_HEADINGS_JUDGED = 100


def find_header(sheet: Sheet, choices: Choices) -> int | None:
    """Its index among the rows."""
    rows = sheet.rows[:ROWS_TO_JUDGE_BY]
    if choices.has_header is False or not rows:
        return None
    if sheet.has_header:
        return 0
    top = rows[:MAX_TITLE_ROWS]
    first_full = next((i for i, row in enumerate(top) if _filled(row) >= 3), len(top))
    for index, row in enumerate(top):
        if _has_chosen_headings(row, choices):
            return index
    # A title may hold commas too, so the plainest of headers may come just below a full row.
    for index, row in enumerate(top[: first_full + 3]):
        if _heads_name_and_type(row):
            return index
    for index, row in enumerate(top[: first_full + 1]):
        if _stands_out(row, rows[index + 1 :]):
            return index
    if choices.has_header:
        return next((i for i, row in enumerate(top) if _filled(row) >= 2), 0)
    return None


def doubtful_heading(rows: Sequence[Row]) -> str | None:
    """In a sheet taken to have no header, a cell of the first row that could be a heading."""
    first, *below = rows[:ROWS_TO_JUDGE_BY]
    if known := _sure_headings(first):
        return known[0]
    if len(first.cells) < 3 or identity(first.cells[1]) in STANDARD_TYPES:
        return None
    # In any language, types and places repeat, and their headings do not.
    columns = filled_columns(below)
    for index in (1, 2):
        values = list(map(identity, columns[index]))
        if identity(first.cells[index]) in values or len(values) < max(2 * len(set(values)), 1):
            return None
    return text_of(first.cells[1])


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
