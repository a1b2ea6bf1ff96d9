"""One row's cells become a species, by the roles of their columns."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from kaijudex.formats.battle_file.lists import LIST_MARK
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.fields import Fault, SpeciesParser
from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.layout import Layout
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import filled_columns
from kaijudex.formats.table import Row
from kaijudex.language import lazy
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.species import Rarity, Species

_RARITY = Role.RARITY
_OVERLONG = Fault(lazy("It is longer than its header. Put quotes round a cell with commas."))


class RowReader:
    def __init__(self, layout: Layout, body: Sequence[Row], end: int | None) -> None:
        """A cell at the index `end` makes its row too long, unless that column has a role."""
        self.parser = SpeciesParser()
        self._defaults = layout.defaults
        values = filled_columns(body)
        readers = [
            (role, column.number - 1, self._reader(role, column.heading, values[column.number - 1]))
            for role in Role
            for column in layout.columns_of(role)
        ]
        self._texts = [reader for reader in readers if reader[0] is not Role.CONTINENT]
        places = [(index, read) for role, index, read in readers if role is Role.CONTINENT]
        # A short row must not pay for all the columns of a wide sheet.
        self._places_within = cache(lambda width: [place for place in places if place[0] < width])
        self._past_header = None if any(end == index for _role, index, _read in readers) else end

    def read(self, home: str, /, *found: str) -> tuple[Species, Rarity | None] | Fault | None:
        """A row's species and any rarity that it gives, or its fault, or nothing if it is blank.

        `home` is the name of the row's sheet, where that is its place.
        """
        width = len(found)
        texts = {}
        for role, at, read in self._texts:
            texts[role] = read(found[at]) if at < width else ""
        places = [read(found[at]) for at, read in self._places_within(width) if found[at]]
        past = self._past_header
        if past is not None and past < width and found[past].strip():
            return None if _is_blank(texts, places) else _OVERLONG
        if self._defaults or home:
            if _is_blank(texts, places):
                return None
            self._fill(texts, places, home)
        if isinstance(species := self.parser.species_or_fault(texts, places), Fault):
            return species if species.subject or not _is_blank(texts, places) else None
        has_rarity = texts.get(_RARITY, "").strip()
        return species, species.rarity if has_rarity else None

    def _fill(self, texts: dict[Role, str], places: list[str], home: str) -> None:
        if (type := self._defaults.get(Role.TYPE)) and _is_empty(texts.get(Role.TYPE, "")):
            texts[Role.TYPE] = type
        if (place := home or self._defaults.get(Role.CONTINENT)) and all(map(_is_empty, places)):
            places[:] = [place]

    def _reader(self, role: Role, heading: str, values: list[str]) -> Callable[[str], str]:
        """Cells as texts: `x` under Cave is Cave, and `3` under Route is Route 3."""
        if not values:
            return str
        if role is Role.NAME and not heading and all(map(_is_listed, values)):
            note = lazy("Left out the number or bullet before each name, as in: {examples}.")
            self.parser.notes.add(note, values[0].strip())
            return lambda cell: LIST_MARK.sub("", cell.strip(), count=1)
        if role is Role.RARITY and (word := loose(heading).removeprefix("is")) in set(Rarity):
            return lambda cell: word if cells.is_yes(cell) else ""
        if role is Role.CONTINENT and heading:
            if role_of(heading) is not role and all(map(cells.is_yes_or_no, values)):
                return lambda cell: heading if cells.is_yes(cell) else ""
            if all(map(cells.is_number, values)):
                self.parser.notes.add(
                    lazy("Put the heading before each number in: {examples}."), heading
                )
                return lambda cell: cell.strip() and f"{heading} {cell}"
        return str


def _is_blank(texts: dict[Role, str], places: list[str]) -> bool:
    return not any(map(cells.text_of, (texts[Role.NAME], texts.get(Role.TYPE, ""), *places)))


@lru_cache(1024)
def _is_empty(cell: str) -> bool:
    return len(cell) <= MAX_NAME_LENGTH and all(map(cells.is_placeholder, cells.places_in(cell)))


def _is_listed(cell: str) -> bool:
    mark = LIST_MARK.match(cell := cell.strip())
    return mark is not None and mark.end() < len(cell)
