"""Works out which columns of a Pokédex table hold the name, the type and the continents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.table import Row
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import tidy
from kaijudex.rules.safe_text import quoted

# Headings as `loose` leaves them.
_NAME = re.compile(
    "(pokemon|monster|creature|species)s?(name)?|names?|nom|nombre|nome|naam|名前|名称|имя|column1"
)
_TYPE = re.compile(
    r"(pokemon|primary|main)?(types?|element|kind|typ|tipo|タイプ|属性|тип)\d*|column2"
)
_PLACE = re.compile(
    "(.*(continent|kontinent|location|region|habitat)|place|area|route|realm|zone|home|where|found"
    r"|lives|大陸|大陆|континент|column).*"
)
_PLAINLY_A_PLACE = re.compile(
    "(continent|location|region|habitat|place|area|route|realm)s?|continent1"
)
_NUMBER = re.compile(r"[#+-]?\d[\d.,]*%?")
_MAX_TITLE_ROWS = 20


@dataclass(frozen=True)
class Columns:
    name: int
    type: int
    skipped: frozenset[int] = frozenset()
    """Every other column holds continents."""
    header: Row | None = None
    notes: tuple[str, ...] = ()


def find_columns(first_rows: Sequence[Row]) -> Columns:
    """Go by the header if there is one, and otherwise by position."""
    for titles, row in enumerate(first_rows[:_MAX_TITLE_ROWS]):
        if columns := _from_header(row, titles):
            return columns
        if sum(map(bool, row.cells)) >= 3 and not _header_follows(first_rows[titles + 1 :]):
            break
    indent = min(next(i for i, cell in enumerate(row.cells) if cell.strip()) for row in first_rows)
    if all(len(row.cells) > indent + 3 and is_number(row.cells[indent]) for row in first_rows):
        note = "Skipped the first column, which holds numbers."
        return Columns(indent + 1, indent + 2, frozenset(range(indent + 1)), notes=(note,))
    return Columns(indent, indent + 1, frozenset(range(indent)))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def _header_follows(rows: Sequence[Row]) -> bool:
    """A title may hold commas too, so a full row is a title if the header is right below."""
    return any(_name_and_type(row) for row in rows[:2])


def _name_and_type(row: Row) -> tuple[int, int] | None:
    headings = [loose(cell[:100]) for cell in row.cells[:50]]
    name = next((i for i, heading in enumerate(headings) if _NAME.fullmatch(heading)), None)
    type = next((i for i, heading in enumerate(headings) if _TYPE.fullmatch(heading)), None)
    # Two known headings in the usual order vouch for the third: Kaiju, Type, Continent.
    if (name, type) in ((0, None), (None, 1)) and any(
        map(_PLAINLY_A_PLACE.fullmatch, headings[2:3])
    ):
        return 0, 1
    return None if name is None or type is None else (name, type)


def _from_header(header: Row, titles: int) -> Columns | None:
    if (found := _name_and_type(header)) is None:
        return None
    others = {i: cell for i, cell in enumerate(header.cells) if i not in found}
    places = [i for i, cell in others.items() if _PLACE.fullmatch(loose(cell[:100]))]
    labelled = [i for i, cell in others.items() if cell.strip() and i > max(found)]
    if not places and (
        len(labelled) > 1 or any(_TYPE.fullmatch(loose(others[i])) for i in labelled)
    ):
        raise FileRefused(
            f"That looks like some other table: the header on line {header.line} has no column "
            f"called continent. {POKEDEX_FILE.expected}"
        )
    places = places or [max(found) + 1]
    skipped = [i for i, cell in others.items() if i not in places and (cell or i < places[0])]

    what = "the header row" + (" and the title rows above it" if titles else "")
    notes = [f"Skipped {what} (line {header.line})."]
    if unused := [tidy(others[i]) for i in skipped if others[i].strip()]:
        notes.append(f"Skipped these columns: {', '.join(map(quoted, unused[:10]))}.")
    return Columns(*found, frozenset(skipped), header, tuple(notes))
