"""Turns rows into species: it merges a name's rows, settles spellings, and links evolutions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice, pairwise, repeat
from typing import Any, NamedTuple

from kaijudex.errors import FileRefused, Refusal
from kaijudex.formats import limits
from kaijudex.formats.battle_lists import LIST_MARK
from kaijudex.formats.decoding import Row
from kaijudex.formats.limits import over_limit
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.choices import Layout
from kaijudex.formats.pokedex.fields import Incomplete, SpeciesParser
from kaijudex.formats.pokedex.roles import Role, role_of
from kaijudex.formats.pokedex.sheet import Notes, Sheet, filled_columns, quoted_list, too_many_rows
from kaijudex.formats.words import rarity_named
from kaijudex.language import Message, _, lazy
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import MAX_NAME_LENGTH, identity, loose
from kaijudex.rules.showing import quoted
from kaijudex.rules.species import FACTS, Rarity, Species

_BAD_ROWS_LISTED = 10
_NUMBER = re.compile(r"\s*(?:#|no\.?)?\s*(\d{1,9})\s*", re.IGNORECASE)
_NUMBER_FORMS = (  # Of headings, the surest first. A bare # is nothing, once loose.
    "(national|nat)?(poke)?(n?dex)?(no|nr|num|number|numero|nummer|n|番号|図鑑番号|编号|번호)?",
    "(national|pokemon|monster|species|(poke)?dex)?id|index|key",
)
_DIGITS_AS_LETTERS = str.maketrans("0135", "oles")
_MIN_WORD_LENGTH = 4
_MAX_LOOKALIKES = 10
"""How many of a name's near spellings are tried as its fix, commonest first."""
_JOINING_WORD = re.compile(" ?[/&+] ?| and ")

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
                note = lazy("Put the heading before each number in: {examples}.")
                self.parser.notes.add(note, heading)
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


class Typo(NamedTuple):
    written: str
    fix: str

    def note(self, *, is_fixed: bool) -> str:
        # In many fonts `0ceania` looks just like its fix.
        digits = sorted(filter(str.isdigit, set(self.written) - set(self.fix)))
        written, fix = quoted(self.written), quoted(self.fix)
        if digits:
            written = _("{name} (with the digit {digit})", name=written, digit=digits[0])
        if is_fixed:
            return _("Changed {written} to {fix}.", written=written, fix=fix)
        return _("Kept {written} as written. Did you mean {fix}?", written=written, fix=fix)


def chosen_typos(offered: Sequence[Typo], names: Iterable[str]) -> list[Typo]:
    """Returns the offered typos that these names ask for, each by its spelling or by its fix."""
    chosen = []
    for name in names:
        key = identity(name)
        found = [typo for typo in offered if identity(typo.written) == key]
        found = found or [typo for typo in offered if identity(typo.fix) == key]
        if not found:
            typos = quoted_list([typo.written for typo in offered], 25)
            raise FileRefused(
                _(
                    "No fix is on offer for {name}. There is one for {typos}.",
                    name=quoted(name),
                    typos=typos,
                )
                if offered
                else _("No fix is on offer for {name}. I found no typos.", name=quoted(name))
            )
        chosen += found
    return chosen


def find_typos(uses: Mapping[str, int]) -> list[Typo]:
    """Finds the likely typos and their fixes, given how often each spelling is used."""
    from rapidfuzz import process  # Imported late, to keep `import kaijudex` quick.
    from rapidfuzz.distance import OSA

    commonest_first = sorted(uses, key=uses.__getitem__, reverse=True)
    keys = {name: loose(name) for name in commonest_first}
    typos: dict[str, str] = {}
    for rare in commonest_first:
        if identity(rare) in STANDARD_TYPES:
            continue
        near = process.extract_iter(keys[rare], keys, scorer=OSA.distance, score_cutoff=1)
        others = (name for *_score, name in near if name not in typos)
        for common in islice(others, _MAX_LOOKALIKES):
            if _is_rare(uses[rare], uses[common]) and _is_slip(rare, common, keys):
                typos[rare] = common
                break
    return [Typo(*pair) for pair in typos.items()]


def _is_rare(uses: int, other_uses: int) -> bool:
    return other_uses >= uses * (2 if uses <= 2 else 5)


def _is_slip(rare: str, common: str, keys: Mapping[str, str]) -> bool:
    """Says whether one is a typo of the other, and not its neighbour in a series such as Zone B."""
    if keys[rare].translate(_DIGITS_AS_LETTERS) == keys[common] != keys[rare]:
        return len(common.split()[-1]) >= _MIN_WORD_LENGTH
    if re.findall(r"\d+", rare) != re.findall(r"\d+", common):
        return False
    if keys[rare] == keys[common]:
        return True
    changed_words = set(identity(common).split()) - set(identity(rare).split())
    return any(len(word) >= _MIN_WORD_LENGTH for word in changed_words)


class Spellings:
    """The types, or the continents, of a file, and how often each is spelt each way."""

    def __init__(self, most: int, limit: Message) -> None:
        self._too_many = limit
        self._most = most
        self._uses: Counter[str] = Counter()
        self._groups: defaultdict[str, list[str]] = defaultdict(list)

    def count(self, spellings: Collection[str]) -> None:
        for spelling in spellings:
            if spelling not in self._uses:
                self._groups[identity(spelling)].append(spelling)
            self._uses[spelling] += 1
            if len(self._groups) > self._most:
                raise over_limit(self._too_many(limit=self._most))

    def typos(self) -> list[Typo]:
        return find_typos(
            {best: sum(map(self._uses.__getitem__, group)) for best, group in self._by_commonest()}
        )

    def settle(self, fixed: Iterable[Typo]) -> dict[str, str]:
        """Maps each spelling in the file to the one to store."""
        fixes = dict(fixed)
        return {one: fixes.get(best, best) for best, group in self._by_commonest() for one in group}

    def _by_commonest(self) -> list[tuple[str, list[str]]]:
        return [(max(group, key=self._uses.__getitem__), group) for group in self._groups.values()]


def oddities(continents: Mapping[str, str], types: Mapping[str, str]) -> Iterator[str]:
    """Notes on the types and continents that are probably something else."""
    by_identity = {identity(name): name for name in continents.values()}
    for name in by_identity.values():
        if _joins(name, by_identity):
            yield _(
                "Read {name} as one continent. To give several, put commas between them.",
                name=quoted(name),
            )
    type_keys = set(map(identity, types.values()))
    known = type_keys.union(STANDARD_TYPES)
    joined = [name for name in dict.fromkeys(types.values()) if _joins(name, known)]
    if joined:
        yield _(
            "Read as one type: {examples}. To give two, put a slash between them.",
            examples=quoted_list(joined, 3),
        )
    if rarities := [name for key, name in by_identity.items() if rarity_named(key)]:
        yield _(
            "Read as a continent, though it is a rarity: {names}.", names=quoted_list(rarities, 3)
        )
    if both := [name for key, name in by_identity.items() if key in type_keys]:
        yield _(
            "Read as a continent, though it is also a type: {names}.", names=quoted_list(both, 3)
        )


def _joins(name: str, known: Collection[str]) -> bool:
    parts = _JOINING_WORD.split(identity(name))
    return len(parts) > 1 and all(part in known for part in parts)
