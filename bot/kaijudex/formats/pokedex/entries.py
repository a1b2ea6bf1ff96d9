"""Step 3: rows become species, and the rows of one name are merged."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from kaijudex.errors import FileRefused
from kaijudex.formats import limits
from kaijudex.formats.battle_file.lists import LIST_MARK
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.fields import Incomplete, SpeciesParser
from kaijudex.formats.pokedex.header_row import values_in
from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.layout import Column, Layout
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import too_many_rows
from kaijudex.formats.pokedex.spellings import Spellings
from kaijudex.formats.table import Row
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import Rarity, Species


@dataclass(slots=True)
class _Entry:
    line: int
    species: Species
    has_rarity: bool
    later_places: dict[str, None] = field(default_factory=dict)
    later_evolutions: list[str] = field(default_factory=list)


class Entries:
    """The species of a sheet, still spelt as in their rows, and the rows that make none."""

    def __init__(self, layout: Layout, header: Row | None, body: Sequence[Row], unit: str) -> None:
        if len(body) > limits.MAX_POKEDEX_ROWS:
            raise too_many_rows()
        self.types = Spellings("types", limits.MAX_TYPES)
        self.continents = Spellings("continents", limits.MAX_CONTINENTS)
        self.bad_rows: list[str] = []
        self._parser = SpeciesParser()
        self.notes = self._parser.notes
        self._unit = unit
        self._entries: dict[str, _Entry] = {}
        readers = [
            (role, column.number - 1, self._reader(role, column, body))
            for role in Role
            for column in layout.columns_of(role)
        ]
        self._texts = [reader for reader in readers if reader[0] is not Role.CONTINENT]
        self._places = [(index, read) for role, index, read in readers if role is Role.CONTINENT]
        # In text, a stray comma pushes cells past the header. In a workbook, they are side notes.
        end = len(header.cells) if header and unit == "line" else None
        self._past_header = None if any(end == index for _, index, _ in readers) else end
        self._width = len(layout.columns) + 1
        self._headings = list(map(identity, header.cells)) if header else []
        for row in body:
            try:
                if not self._repeats_header(row):
                    self._add(row)
            except Incomplete as problem:
                self.bad_rows.append(f"{unit.title()} {row.line}: {problem}")

    def species(self) -> Iterator[Species]:
        for entry in self._entries.values():
            one = entry.species
            if entry.later_places:
                places = (*one.continents, *entry.later_places)
                evolutions = (*one.evolves_into, *entry.later_evolutions)
                one = replace(one, continents=places, evolves_into=evolutions)
            yield one

    def _reader(self, role: Role, column: Column, body: Sequence[Row]) -> Callable[[str], str]:
        """Ticks and bare numbers mean something only with their heading, and bullets nothing."""
        heading = column.heading

        def only_holds(test: Callable[[str], bool]) -> bool:
            values = partial(values_in, body, column.number - 1)
            return any(values()) and all(map(test, values()))

        if role is Role.NAME and not heading and only_holds(_is_listed):
            first = next(values_in(body, column.number - 1))
            self.notes.add("Left out the number or bullet before each name, as in", first.strip())
            return lambda cell: LIST_MARK.sub("", cell.strip(), count=1)
        if role is Role.RARITY and (word := loose(heading).removeprefix("is")) in set(Rarity):
            return lambda cell: word if cells.is_yes(cell) else ""
        if role is Role.CONTINENT and heading:
            if role_of(heading) is not role and only_holds(cells.is_yes_or_no):
                return lambda cell: heading if cells.is_yes(cell) else ""
            if only_holds(cells.is_number):
                self.notes.add("Put the heading before each number in", heading)
                return lambda cell: cell.strip() and f"{heading} {cell}"
        return str

    def _repeats_header(self, row: Row) -> bool:
        if len(row.cells) != len(self._headings) or identity(row.cells[-1]) not in self._headings:
            return False
        texts = list(map(identity, row.cells))
        if texts != self._headings and sorted(texts) == sorted(self._headings):
            # Leaving this row out would not do: all those below it would be misread.
            where = f"{self._unit.title()} {row.line}"
            raise FileRefused(f"{where} repeats the header with its columns in another order.")
        return texts == self._headings

    def _add(self, row: Row) -> None:
        found = row.cells + [""] * (self._width - len(row.cells))
        texts = {role: read(found[index]) for role, index, read in self._texts}
        places = [read(found[index]) for index, read in self._places if found[index]]
        if not any(map(cells.text_of, [texts[Role.NAME], texts[Role.TYPE], *places])):
            return
        if self._past_header is not None and found[self._past_header].strip():
            raise Incomplete("It is longer than its header. Put quotes round a cell with commas.")
        species = self._parser.parse(texts, places)
        new = _Entry(row.line, species, bool(texts.get(Role.RARITY, "").strip()))
        if (first := self._entries.setdefault(identity(species.name), new)) is not new:
            self._merge(first, new)
        self.types.count(species.types)
        self.continents.count(species.continents)

    def _merge(self, first: _Entry, later: _Entry) -> None:
        """Lists are joined. For every other role, the first row that fills it counts."""
        old, new = first.species, later.species
        if list(map(identity, old.types)) != list(map(identity, new.types)):
            where = f"{self._unit} {first.line}"
            raise Incomplete(f"{quoted(new.name)} is different on {where}: it has another type.")
        first.later_evolutions += new.evolves_into
        first.later_places.update(dict.fromkeys(new.continents))
        first.species = replace(
            old,
            shown_as=old.shown_as or new.shown_as,
            rarity=old.rarity if first.has_rarity else new.rarity,
            description=old.description or new.description,
            picture=old.picture or new.picture,
        )
        first.has_rarity |= later.has_rarity


def _is_listed(cell: str) -> bool:
    mark = LIST_MARK.match(cell := cell.strip())
    return mark is not None and mark.end() < len(cell)
