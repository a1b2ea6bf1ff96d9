"""Step 3: rows become species, and the rows of one name are merged."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import repeat

from kaijudex.errors import FileRefused
from kaijudex.formats import limits
from kaijudex.formats.pokedex.fields import Fault
from kaijudex.formats.pokedex.layout import Layout
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.row_reader import RowReader
from kaijudex.formats.pokedex.sheet import Sheet, too_many_rows
from kaijudex.formats.pokedex.spellings import Spellings
from kaijudex.formats.table import Row
from kaijudex.language import _, lazy
from kaijudex.rules.names import identity
from kaijudex.rules.species import Rarity, Species

_BAD_ROWS_LISTED = 10
_CONFLICT = lazy("{name} already has another type ({position}).")


@dataclass(slots=True)
class _Entry:
    line: int
    origin: str
    first: Species
    rarity: Rarity | None
    """From the first row that has one."""
    later: list[Species] = field(default_factory=list)

    def merged(self) -> Species:
        """Lists are joined. For every other role, the first row that fills it counts."""
        if not self.later:
            return self.first
        rows = [self.first, *self.later]
        return replace(
            self.first,
            continents=tuple(place for row in rows for place in row.continents),
            evolves_into=tuple(name for row in rows for name in row.evolves_into),
            rarity=self.rarity or Rarity.COMMON,
            shown_as=next((row.shown_as for row in rows if row.shown_as), None),
            description=next((row.description for row in rows if row.description), None),
            picture=next((row.picture for row in rows if row.picture), None),
            body=next((row.body for row in rows if row.body), None),
            colour=next((row.colour for row in rows if row.colour), None),
            invader=any(row.invader for row in rows),
        )


class Entries:
    """The species of a sheet, still spelt as in their rows, and the rows that make none."""

    def __init__(
        self, layout: Layout, header: Row | None, body: Sequence[Row], sheet: Sheet
    ) -> None:
        if len(body) > limits.MAX_POKEDEX_ROWS:
            raise too_many_rows()
        self.types = Spellings(
            limits.MAX_TYPES,
            lazy("That file is over the limit of {limit} types for a Pokédex file."),
        )
        self.continents = Spellings(
            limits.MAX_CONTINENTS,
            lazy("That file is over the limit of {limit} continents for a Pokédex file."),
        )
        self.bad_rows: list[str] = []
        """What is wrong with the first few."""
        self.bad_row_count = 0
        self.gaps: set[Role] = set()
        self._sheet = sheet
        self._entries: dict[str, _Entry] = {}
        self._headings = list(map(identity, header.cells)) if header else []
        # In text, a stray comma pushes cells past the header. In a workbook, they are side notes.
        end = len(header.cells) if header and sheet.unit == "line" else None
        reader = RowReader(layout, body, end)
        self.notes = reader.parser.notes
        # The files with the most rows have the shortest, and those repeat.
        parse = lru_cache(1024)(reader.read)
        if header and body and sheet.is_workbook and _continues(header, body[0]):
            body = [Row(body[0].line, header.cells), *body[1:]]
        is_place = not layout.roles[Role.CONTINENT]
        for row, origin in zip(body, sheet.origins or repeat(""), strict=False):
            if len(row.cells) == len(self._headings) and self._repeats_header(row):
                continue
            parsed = parse(origin if is_place else "", *row.cells)
            if isinstance(parsed, Fault):
                self._leave_out(parsed, row.line, origin)
            elif parsed and (conflict := self._add(row.line, origin, *parsed)):
                self._leave_out(conflict, row.line, origin)
        self.species = [entry.merged() for entry in self._entries.values()]
        self.picture_files = {
            self._entries[key].first.name: file
            for key, file in reader.parser.picture_files.items()
            if key in self._entries
        }

    def _leave_out(self, fault: Fault, line: int, origin: str) -> None:
        self.bad_row_count += 1
        self.gaps.update(fault.lacks)
        if self.bad_row_count <= _BAD_ROWS_LISTED:
            position = self._sheet.position(line, origin)
            located = _("{position}: {problem}", position=position, problem=fault.sentence())
            self.bad_rows.append(located[0].upper() + located[1:])

    def _repeats_header(self, row: Row) -> bool:
        if identity(row.cells[-1]) not in self._headings:
            return False
        texts = list(map(identity, row.cells))
        if texts != self._headings and sorted(texts) == sorted(self._headings):
            # Leaving this row out would not do: all those below it would be misread.
            cause = lazy("The header is repeated with its columns in another order ({position}).")
            raise FileRefused(cause(position=self._sheet.position(row.line)))
        return texts == self._headings

    def _add(self, line: int, origin: str, species: Species, rarity: Rarity | None) -> Fault | None:
        """Returns the row's fault if it conflicts with an earlier one."""
        if (entry := self._entries.get(key := identity(species.name))) is None:
            self._entries[key] = _Entry(line, origin, species, rarity)
        elif _have_same_types(entry.first, species):
            entry.later.append(species)
            entry.rarity = entry.rarity or rarity
        else:
            position = self._sheet.position(entry.line, entry.origin)
            return Fault(partial(_CONFLICT, position=position), species.name)
        self.types.count(species.types)
        self.continents.count(species.continents)
        return None


def _continues(header: Row, row: Row) -> bool:
    """Below headings that are merged down two rows, the second row is part of the header."""
    return sum(a == b != "" for a, b in zip(header.cells, row.cells, strict=False)) >= 2


def _have_same_types(one: Species, other: Species) -> bool:
    ours, theirs = one.types, other.types
    return ours == theirs or list(map(identity, ours)) == list(map(identity, theirs))
