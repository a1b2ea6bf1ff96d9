"""Reads a Pokédex file in three steps: to rows, to columns with roles, and to species."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from kaijudex.errors import FileRefused, NextStep
from kaijudex.formats.decoding import Row, empty_pokedex
from kaijudex.formats.limits import POKEDEX_EXPECTED, POKEDEX_FILE
from kaijudex.formats.pokedex import columns
from kaijudex.formats.pokedex.cells import is_placeholder
from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices, Layout
from kaijudex.formats.pokedex.entries import Entries, Typo, chosen_typos, link_evolutions, oddities
from kaijudex.formats.pokedex.fields import export_obstacle
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import Notes, Sheet, in_sheet, located, quoted_list, read_text
from kaijudex.language import _, format_list, lazy, ngettext
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import Record, record_of
from kaijudex.rules.showing import first_lines, quoted
from kaijudex.rules.species import FACTS, Species
from kaijudex.rules.world import World

TO_BATTLE = NextStep(lazy("To fight a battle, use {command}."), "battle")

_FIRST_ROW_NOTE = lazy("Read the first row as a species, though {cell} could be a heading.")


@dataclass(frozen=True)
class PokedexReading:
    """The species read from a file, and how they were read."""

    layout: Layout = field(compare=False)
    notes: tuple[str, ...]
    species: tuple[Species, ...] = ()
    types: tuple[str, ...] = ()
    """Those that are some species' first type."""
    continents: tuple[str, ...] = ()
    typos: tuple[Typo, ...] = ()
    """All that were found, fixed or not."""
    fixed: tuple[Typo, ...] = ()
    bad_rows: tuple[str, ...] = ()
    """What is wrong with the first few incomplete or conflicting rows."""
    bad_row_count: int = 0
    gaps: tuple[Role, ...] = ()
    """The roles for which a default would complete some rows."""
    obstacle: str | None = None
    """Why this cannot be imported. Other choices may get round it."""
    needs_header: bool = False
    """Whether the obstacle is that nothing shows which row is the header, if any."""
    picture_files: Mapping[str, str] = field(default_factory=dict)
    """By species, the `picture` cells that name a file."""
    written_evolutions: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """By species, before they were matched to the file's names."""
    evolution_notes: tuple[str, ...] = ()
    """Those of the notes that the matching gave."""
    numbers: Mapping[int, str] = field(default_factory=dict)
    """The species that has each number, in a column such as No."""

    @property
    def offers_fixes(self) -> bool:
        return len(self.fixed) < len(self.typos)

    @property
    def can_skip_rows(self) -> bool:
        return bool(self.bad_rows and self.species)

    def refusal(self, *advice: str) -> FileRefused:
        cause = "\n".join(filter(None, [self.obstacle, *advice]))
        return FileRefused(cause, next_step=TO_BATTLE if self.layout.may_be_a_battle else None)

    @property
    def records(self) -> dict[str, Record]:
        return {one.name: record_of(one) for one in self.species}


def read_pokedata(
    filename: str | os.PathLike[str], encoding: str | None = None
) -> dict[str, Record]:
    """Reads a Pokédex file into `{name: {"name": ..., "type": ..., "locations": [...]}}`.

    It reads what `kaijudex pokedex import` reads with no flags, and fixes no typos.
    `encoding` names that of a file which is not Unicode, in place of a guess.
    Raises FileRefused, a ValueError, if the file has no safe reading.
    """
    with Path(filename).open("rb") as file:
        return read_pokedex(POKEDEX_FILE.read(file), Choices(encoding=encoding)).records


def read_pokedex(data: bytes, choices: Choices = NO_CHOICES) -> PokedexReading:
    """Reads a file, and refuses it unless it can be imported with these choices."""
    reading = examine_pokedex(data, choices)
    if reading.obstacle:
        raise reading.refusal()
    return reading


def examine_pokedex(data: bytes, choices: Choices = NO_CHOICES) -> PokedexReading:
    """Reads as much of a file as these choices allow. Refuses it only if no choice can help."""
    sheet = read_sheet(data, choices)
    with located(where := in_sheet(sheet.cited)):
        reading = _examine_sheet(sheet, choices)
    if not reading.obstacle:
        return reading
    causes = [reading.obstacle, *(sheet.unread if reading.bad_rows else ()), where]
    return replace(reading, obstacle="\n".join(filter(None, causes)))


def _examine_sheet(sheet: Sheet, choices: Choices) -> PokedexReading:
    header, body, notes = _split(sheet, choices)
    layout, column_notes = columns.find_layout(sheet, header, body, choices)
    is_blank = not any(column.examples for column in layout.columns)
    if is_blank and len(sheet.names) <= 1 and not choices.says_header:
        raise empty_pokedex()

    must_ask = False
    if header is None and choices.has_header is None and not is_blank:
        is_in_doubt, has_title = columns.doubt_first_row(layout, sheet)
        if is_in_doubt:
            line, start = layout.top_rows[0]
            layout, must_ask = replace(layout, doubtful_row=line), has_title or sheet.is_workbook
            notes.append(_FIRST_ROW_NOTE(cell=quoted(start)))
    reading = PokedexReading(layout, (*sheet.notes, *sheet.unread, *notes, *column_notes))
    if must_ask and not layout.may_be_a_battle:
        return replace(reading, obstacle=_no_known_header(layout), needs_header=True)
    if layout.missing:
        return replace(reading, obstacle=_no_column_for(layout))
    try:
        entries = Entries(layout, header, body, sheet)
    except FileRefused as refusal:
        return replace(reading, obstacle=str(refusal))
    reading = _with_species(reading, entries, choices)
    if reading.bad_rows and not (choices.skip_incomplete and reading.species):
        advice = " ".join([_("Correct these lines and try again."), POKEDEX_EXPECTED()])
        return replace(reading, obstacle="\n".join([advice, *reading.bad_rows]))
    obstacle = export_obstacle(reading.species) if reading.species else str(empty_pokedex())
    return replace(reading, obstacle=obstacle)


def _split(sheet: Sheet, choices: Choices) -> tuple[Row | None, list[Row], list[str]]:
    """Returns the header, the rows of species, and notes on the rows that are neither."""
    rows = sheet.rows
    if (at := columns.find_header(sheet, choices)) is None:
        titles = [] if sheet.origins else rows[: columns.count_titles(rows)]
        notes = [_("Skipped the title {title}.", title=quoted(" ".join(t.cells))) for t in titles]
        return None, rows[len(titles) :], notes
    is_double = rows[at + 1 :] and columns.continues_header(*rows[at : at + 2])
    last = at + bool(is_double and not sheet.has_header)
    alone = lazy("Skipped the header row ({position}).")
    with_titles = lazy("Skipped the header row and the title rows above it ({position}).")
    notes = [(with_titles if last else alone)(position=sheet.position(rows[last].line))]
    return rows[at], rows[last + 1 :], notes if last or not sheet.has_header else []


def _no_known_header(layout: Layout) -> str:
    """Returns the refusal for the command line and Python. Discord asks instead."""
    rows = [f"  {number}. {start}" for number, start in layout.top_rows[:5]]
    cause = "I cannot tell which row holds the headings, if any. The first rows are:"
    return "\n".join([cause, *rows, "Add --header-row N or --no-header, or use known headings."])


def _no_column_for(layout: Layout) -> str:
    """Returns the refusal for the command line and Python. Discord asks instead."""
    roles = format_list([f"a {role}" for role in layout.missing], "or")
    if layout.may_be_a_battle:
        cause = "That looks like a battle file, with one name a line."
    elif layout.has_header or len(layout.columns) < 3:
        cause = f"No column looks like {roles}."
    else:
        cause = f"With no header, I cannot tell which column holds {roles}."
    return f"{cause} {POKEDEX_EXPECTED()}"


def _with_species(reading: PokedexReading, entries: Entries, choices: Choices) -> PokedexReading:
    type_typos, place_typos = entries.types.typos(), entries.continents.typos()
    typos = tuple(dict.fromkeys([*type_typos, *place_typos]))
    wanted = typos if choices.fix_all else chosen_typos(typos, choices.fixes)
    fixed = tuple(typo for typo in typos if typo in wanted)
    types = entries.types.settle(typo for typo in type_typos if typo in fixed)
    places = entries.continents.settle(typo for typo in place_typos if typo in fixed)
    written = list(_respelt(entries.species, types, places))
    species = link_evolutions(written, on_evolutions := Notes())
    notes = (
        *reading.notes,
        *(typo.note(is_fixed=typo in fixed) for typo in typos),
        *oddities(places, types),
        *entries.notes.sentences(),
        *on_evolutions.sentences(),
    )
    return PokedexReading(
        reading.layout,
        notes,
        species,
        types=tuple(dict.fromkeys(one.type for one in species)),
        continents=tuple(dict.fromkeys(chain.from_iterable(one.continents for one in species))),
        typos=typos,
        fixed=fixed,
        bad_rows=tuple(first_lines(entries.bad_rows, len(entries.bad_rows), entries.bad_row_count)),
        bad_row_count=entries.bad_row_count,
        gaps=tuple(role for role in Role if role in entries.gaps),
        picture_files=entries.picture_files,
        written_evolutions={one.name: one.evolves_into for one in written if one.evolves_into},
        evolution_notes=tuple(on_evolutions.sentences()),
        numbers=entries.numbers,
    )


def _respelt(
    species: Iterable[Species], types: Mapping[str, str], places: Mapping[str, str]
) -> Iterator[Species]:
    """Gives the species their settled spellings. A dash or `none` is a place only if alone."""
    placeholders = set(filter(is_placeholder, places.values()))
    for one in species:
        first, second = types[one.type], types.get(one.second_type or "")
        homes = tuple(dict.fromkeys(map(places.__getitem__, one.continents)))
        homes = tuple(home for home in homes if home not in placeholders) or homes
        second = None if second == first else second
        yield replace(one, type=first, second_type=second, continents=homes)


def is_workbook(data: bytes) -> bool:
    """Says whether the file begins as a workbook does. So does an encrypted one, or a .doc."""
    if data.startswith(b"PK\x03\x04") and b"content.xml" in data:
        return b"opendocument.text" not in data
    return bool(re.match(rb"(?s)\xd0\xcf\x11\xe0|PK\x03\x04.*?(xl/|opendocument\.spreads)", data))


def read_sheet(data: bytes, choices: Choices) -> Sheet:
    POKEDEX_FILE.check_size(len(data), data)
    if is_workbook(data):
        from kaijudex.formats.pokedex.workbook import read_workbook  # calamine is slow to load.

        sheet = read_workbook(data, choices)
    else:
        sheet = read_text(data, choices)
    read = dict.fromkeys(sheet.origins or [sheet.name or ""])
    if others := [name for name in sheet.names if name not in read]:
        note = ngettext(
            "Read the sheet {read}, and not {others}.",
            "Read the sheets {read}, and not {others}.",
            len(read),
            read=quoted_list(read, 5),
            others=quoted_list(others, 5),
        )
        return replace(sheet, notes=(*sheet.notes, note))
    if not sheet.rows:
        raise empty_pokedex()
    return sheet


def added_to(world: World, reading: PokedexReading) -> tuple[tuple[Species, ...], list[str]]:
    """Returns the world's species with the file's, and the notes on the file.

    A row for a present species changes only what the file has columns for. Types and continents
    are spelt as in the world, and an evolution may name a species of either.
    """
    types, places = ({identity(n): n for n in names} for names in (world.types, world.continents))
    filled = reading.layout.filled
    given = {"name", *(fact for fact in FACTS if fact in filled)}
    given |= {"second_type"} if Role.TYPE in filled else set()
    given |= {"continents"} if Role.CONTINENT in filled or reading.layout.joins_sheets else set()
    species = dict(world.by_identity)
    for row in reading.species:
        one = replace(row, evolves_into=reading.written_evolutions.get(row.name, ()))
        if present := world.species(row.name):
            one = replace(present, **{fact: getattr(one, fact) for fact in given})
        first, *second = dict.fromkeys(types.get(identity(type), type) for type in one.types)
        homes = tuple(places.get(identity(home), home) for home in one.continents)
        one = replace(one, type=first, second_type=next(iter(second), None), continents=homes)
        species[identity(row.name)] = one
    linked = link_evolutions(list(species.values()), notes := Notes())
    others = [note for note in reading.notes if note not in reading.evolution_notes]
    return linked, [*others, *notes.sentences()]
