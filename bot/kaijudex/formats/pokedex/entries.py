"""Turns rows into species, merges the rows of one name, and links evolutions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, pairwise, repeat
from typing import Any

from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats import limits
from kaijudex.formats.battle_lists import LIST_MARK
from kaijudex.formats.decoding import Row
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.choices import Layout
from kaijudex.formats.pokedex.fields import Incomplete, SpeciesParser
from kaijudex.formats.pokedex.roles import Role, role_of
from kaijudex.formats.pokedex.sheet import Notes, Sheet, filled_columns, too_many_rows
from kaijudex.formats.pokedex.spellings import Spellings
from kaijudex.language import _, lazy
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import FACTS, Rarity, Species

_BAD_ROWS_LISTED = 10
_NUMBER = re.compile(r"\s*(?:#|no\.?)?\s*(\d{1,9})\s*", re.IGNORECASE)
_NUMBER_FORMS = (  # Of headings, the surest first. A bare # is nothing, once loose.
    "(national|nat)?(poke)?(n?dex)?(no|nr|num|number|numero|nummer|n|番号|図鑑番号|编号|번호)?",
    "(national|pokemon|monster|species|(poke)?dex)?id|index|key",
)
_CONFLICT = lazy("{name} already has another type ({position}).")
_OVERLONG = lazy("It is longer than its header. Put quotes round a cell with commas.")
_UNKNOWN = lazy("Left out an evolution into a name that is not in the file: {examples}.")
_FAMILY = lazy("Read the evolutions as a whole family, in order, for: {examples}.")
_ARROW = re.compile("[-=]?>|→")
_CIRCLE = lazy("Left out an evolution that makes a circle: {examples}.")


@dataclass(slots=True)
class _Entry:
    line: int
    origin: str
    first: Species
    rarity: Rarity | None
    """From the first row that has one."""
    later: list[Species] = field(default_factory=list)

    def merged(self) -> Species:
        """Joins the rows of one name. Lists add up; otherwise the first filled cell counts."""
        if not self.later:
            return self.first
        rows = [self.first, *self.later]
        facts: dict[str, Any] = {
            fact: next(filter(None, (getattr(row, fact) for row in rows)), getattr(rows[0], fact))
            for fact in FACTS
        }
        facts["evolves_into"] = tuple(name for row in rows for name in row.evolves_into)
        facts["continents"] = tuple(place for row in rows for place in row.continents)
        facts["rarity"] = self.rarity or Rarity.COMMON
        return Species(**facts)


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
        end = max(len(header.cells), header.width) if header and sheet.unit == "line" else None
        reader = RowReader(layout, body, end)
        self.notes = reader.parser.notes
        if header and body and sheet.is_workbook and _continues(header, body[0]):
            body = [Row(body[0].line, header.cells), *body[1:]]
        self.numbers: dict[int, str] = {}
        numbered = _number_column(layout)
        is_place = not layout.roles[Role.CONTINENT]
        for row, origin in zip(body, sheet.origins or repeat(""), strict=False):
            if len(row.cells) == len(self._headings) and self._repeats_header(row):
                continue
            try:
                if parsed := reader.read(row.cells, origin if is_place else ""):
                    name = self._add(row.line, origin, *parsed)
                    if number := _NUMBER.fullmatch("".join(row.cells[numbered])):
                        self.numbers.setdefault(int(number[1]), name)
            except FileRefused:  # A limit of the whole file.
                raise
            except Refusal as fault:
                self._leave_out(fault, row.line, origin)
        self.species = [entry.merged() for entry in self._entries.values()]
        self.picture_files = {
            self._entries[key].first.name: file
            for key, file in reader.parser.picture_files.items()
            if key in self._entries
        }

    def _leave_out(self, fault: Refusal, line: int, origin: str) -> None:
        self.bad_row_count += 1
        self.gaps.update(fault.lacks if isinstance(fault, Incomplete) else ())
        if self.bad_row_count <= _BAD_ROWS_LISTED:
            position = self._sheet.position(line, origin)
            located = _("{position}: {problem}", position=position, problem=fault.cause)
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

    def _add(self, line: int, origin: str, species: Species, rarity: Rarity | None) -> str:
        """Keeps a row's species, and returns its name. Refuses a conflict with an earlier row."""
        if (entry := self._entries.get(key := identity(species.name))) is None:
            self._entries[key] = _Entry(line, origin, species, rarity)
        elif list(map(identity, entry.first.types)) == list(map(identity, species.types)):
            entry.later.append(species)
            entry.rarity = entry.rarity or rarity
        else:
            position = self._sheet.position(entry.line, entry.origin)
            raise Refusal(_CONFLICT(name=quoted(species.name), position=position))
        self.types.count(species.types)
        self.continents.count(species.continents)
        return self._entries[key].first.name


def _number_column(layout: Layout) -> slice:
    """Finds where a row has its species' number. With no header, only the first column can."""
    headed = [column for column in layout.columns if column.heading] or layout.columns[:1]
    numeric = [c for c in headed if any(map(_NUMBER.fullmatch, c.examples))]
    found = (c for form in _NUMBER_FORMS for c in numeric if re.fullmatch(form, loose(c.heading)))
    return next((slice(column.number - 1, column.number) for column in found), slice(0))


def _continues(header: Row, row: Row) -> bool:
    """Says whether the row is the lower half of headings that are merged down two rows."""
    return sum(a == b != "" for a, b in zip(header.cells, row.cells, strict=False)) >= 2


class RowReader:
    """Makes a species of one row's cells, by the roles of their columns."""

    def __init__(self, layout: Layout, body: Sequence[Row], end: int | None) -> None:
        """Chooses each column's reader. A cell at `end`, the header's width, is one too many."""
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

    def read(self, found: list[str], home: str) -> tuple[Species, Rarity | None] | None:
        """Returns a row's species and any rarity, or None if it is blank. Refuses a bad row.

        `home` is the name of the row's sheet, where that is its place.
        """
        width = len(found)
        texts = {role: read(found[at]) if at < width else "" for role, at, read in self._texts}
        places = [read(found[at]) for at, read in self._places_within(width) if found[at]]
        if not any(map(cells.text_of, (texts[Role.NAME], texts.get(Role.TYPE, ""), *places))):
            return None
        if (past := self._past_header) is not None and past < width and found[past].strip():
            raise Refusal(_OVERLONG())
        if (type := self._defaults.get(Role.TYPE)) and _is_empty(texts.get(Role.TYPE, "")):
            texts[Role.TYPE] = type
        if (place := home or self._defaults.get(Role.CONTINENT)) and all(map(_is_empty, places)):
            places = [place]
        species = self.parser.parse(texts, places)
        return species, species.rarity if texts.get(Role.RARITY, "").strip() else None

    def _reader(self, role: Role, heading: str, values: list[str]) -> Callable[[str], str]:
        """Chooses how to read a column's cells: `x` under Cave is Cave, and `3` is Route 3."""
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


def _is_empty(cell: str) -> bool:
    return len(cell) <= MAX_NAME_LENGTH and all(map(cells.is_placeholder, cells.places_in(cell)))


def _is_listed(cell: str) -> bool:
    mark = LIST_MARK.match(cell := cell.strip())
    return mark is not None and mark.end() < len(cell)


def link_evolutions(species: Sequence[Species], notes: Notes) -> tuple[Species, ...]:
    """Matches each evolution to a species of the file, and leaves out strays and circles."""
    if not any(one.evolves_into for one in species):
        return tuple(species)
    names = {identity(one.shown_as): one.name for one in species if one.shown_as}
    names |= {identity(one.name): one.name for one in species}
    links: dict[str, dict[str, None]] = {one.name: {} for one in species}
    for one in species:
        known = _known(one.evolves_into, names, notes)
        if one.name in known and len(known) > 1:
            notes.add(_FAMILY, one.name)
            for earlier, later in pairwise(known):
                links[earlier][later] = None
        else:
            links[one.name] |= known
    _break_circles(links, notes)
    return tuple(replace(one, evolves_into=tuple(links[one.name])) for one in species)


def _known(written: Sequence[str], names: dict[str, str], notes: Notes) -> dict[str, None]:
    known: dict[str, None] = {}
    if len(written) > 1 and identity(whole := ", ".join(written)) in names:
        # One name with a comma in it, such as "Dragon, Elder".
        written = written if all(identity(part) in names for part in written) else [whole]
    parts = ([text] if identity(text) in names else _ARROW.split(text) for text in written)
    for target in filter(None, map(str.strip, chain.from_iterable(parts))):
        if name := names.get(identity(target)):
            known[name] = None
        elif not cells.says_no(target):
            notes.add(_UNKNOWN, target)
    return known


def _break_circles(links: dict[str, dict[str, None]], notes: Notes) -> None:
    """Walks the links depth first, and drops each that leads back onto the present path."""
    seen: set[str] = set()
    for start in links:
        if start in seen:
            continue
        seen.add(start)
        path, on_path = [(start, iter(list(links[start])))], {start}
        while path:
            name, targets = path[-1]
            if (target := next(targets, None)) is None:
                on_path.remove(path.pop()[0])
            elif target in on_path:
                del links[name][target]
                notes.add(_CIRCLE, f"{name} → {target}")
            elif target not in seen:
                seen.add(target)
                on_path.add(target)
                path.append((target, iter(list(links[target]))))
