"""Reads and writes Pokédex files: `name,type,continent[,continent...]`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from kaijudex.errors import FileRefused, NextStep
from kaijudex.formats import limits
from kaijudex.formats.decoding import Text, decode, empty_file
from kaijudex.formats.limits import POKEDEX_FILE
from kaijudex.formats.pokedex.columns import Columns, find_columns, is_number
from kaijudex.formats.pokedex.typos import find_typos
from kaijudex.formats.table import Row, read_rows, unguarded, write_rows
from kaijudex.rules.names import MAX_NAME_LENGTH, identity, tidy
from kaijudex.rules.pokedex import Record, Records
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import Species

_BETWEEN_CONTINENTS = re.compile("[,;|\t\n]")
_JOINING_WORD = re.compile(" ?[/&+] ?| and ")
_ROWS_TO_JUDGE_BY = 200
_BAD_LINES_LISTED = 10


@dataclass(frozen=True)
class PokedexReading:
    records: dict[str, Record]
    notes: tuple[str, ...]
    offers_fixes: bool

    @property
    def species(self) -> tuple[Species, ...]:
        records = self.records.values()
        return tuple(Species(r["name"], r["type"], tuple(r["locations"])) for r in records)


def read_pokedata(filename: str | os.PathLike[str]) -> dict[str, Record]:
    """Read a Pokédex file into `{name: {"name": ..., "type": ..., "locations": [...]}}`.

    Raises FileRefused, a ValueError, if the file has no safe reading.
    """
    with Path(filename).open("rb") as file:
        return read_pokedex(POKEDEX_FILE.read(file)).records


def write_pokedex(records: Records) -> bytes:
    rows = ([record["name"], record["type"], *record["locations"]] for record in records.values())
    return write_rows(chain([["name", "type", "continents"]], rows))


def read_pokedex(data: bytes, *, fix_typos: bool = False) -> PokedexReading:
    text = decode(data, POKEDEX_FILE)
    _refuse_far_too_many_rows(text)
    rows = read_rows(text)
    first_rows = list(islice(rows, _ROWS_TO_JUDGE_BY))
    if not first_rows:
        raise empty_file(POKEDEX_FILE)
    columns = find_columns(first_rows)
    if columns.header:
        first_rows = first_rows[first_rows.index(columns.header) + 1 :]
    _refuse_other_tables(first_rows, columns)

    types = _Spellings("types", limits.MAX_TYPES)
    continents = _Spellings("continents", limits.MAX_CONTINENTS)
    entries = _collect(chain(first_rows, rows), columns, types, continents)
    type_names, type_notes = types.settle(fix_typos)
    continent_names, continent_notes = continents.settle(fix_typos)
    records = {
        entry.name: Record(
            name=entry.name,
            type=type_names[entry.type],
            locations=list(dict.fromkeys(continent_names[key] for key in entry.continents)),
        )
        for entry in entries
    }
    typo_notes = (*type_notes, *continent_notes)
    notes = (*text.notes, *columns.notes, *typo_notes, *_joined_names(continent_names))
    return PokedexReading(records, notes, offers_fixes=bool(typo_notes) and not fix_typos)


class _Spellings:
    """The types, or the continents, of a file, and how often each is spelt each way."""

    def __init__(self, plural: str, most: int) -> None:
        self._limit = f"{most} {plural}"
        self._most = most
        self._keys: dict[str, str] = {}
        self._uses: dict[str, Counter[str]] = {}

    def count(self, spelling: str) -> str:
        """Record one use, and return the name's identity."""
        if (key := self._keys.get(spelling)) is None:
            key = self._keys[spelling] = identity(spelling)
            self._uses.setdefault(key, Counter())
            if len(self._uses) > self._most:
                raise POKEDEX_FILE.over_limit(self._limit)
        self._uses[key][spelling] += 1
        return key

    def settle(self, fix_typos: bool) -> tuple[Mapping[str, str], list[str]]:
        """The spelling to show for each identity, and a note for each likely typo."""
        shown = {key: uses.most_common(1)[0][0] for key, uses in self._uses.items()}
        typos = find_typos({shown[key]: uses.total() for key, uses in self._uses.items()})
        note = "Changed {} to {}." if fix_typos else "Kept {} as written. Did you mean {}?"
        if fix_typos:
            shown = {key: typos.get(name, name) for key, name in shown.items()}
        return shown, [note.format(_spelt(typo, fix), quoted(fix)) for typo, fix in typos.items()]


def _joined_names(continents: Mapping[str, str]) -> list[str]:
    return [
        f"Read {quoted(name)} as one continent. To give several, put commas between them."
        for key, name in continents.items()
        if len(parts := _JOINING_WORD.split(key)) > 1 and all(part in continents for part in parts)
    ]


def _spelt(typo: str, fix: str) -> str:
    """In many fonts `0ceania` looks just like its fix."""
    digits = sorted(filter(str.isdigit, set(typo) - set(fix)))
    return quoted(typo) + (f" (with the digit {digits[0]})" if digits else "")


class _Entry(NamedTuple):
    line: int
    name: str
    type: str
    continents: list[str]


def _collect(
    rows: Iterable[Row], columns: Columns, types: _Spellings, continents: _Spellings
) -> Iterable[_Entry]:
    """One entry for each Pokémon, with its type and continents as identities."""
    entries: dict[str, _Entry] = {}
    problems: list[str] = []
    for count, row in enumerate(rows, 1):
        if count > limits.MAX_POKEDEX_ROWS:
            raise _too_many_rows()
        name, type, places = _fields(row, columns)
        is_repeated_header = columns.header and row.cells == columns.header.cells
        if is_repeated_header or not (name or type or places):
            continue
        if problem := _problem(name, type, places):
            problems.append(f"Line {row.line}: {problem}")
            continue
        entry = _Entry(row.line, name, types.count(type), list(map(continents.count, places)))
        first = entries.setdefault(identity(name), entry)
        if first.type != entry.type or set(first.continents) != set(entry.continents):
            problems.append(f"Line {row.line}: {quoted(name)} is different on line {first.line}.")
    if problems:
        more = len(problems) - _BAD_LINES_LISTED
        listed = problems[:_BAD_LINES_LISTED] + ([f"…and {more:,} more."] if more > 0 else [])
        raise FileRefused(
            "\n".join([f"Correct these lines and try again. {POKEDEX_FILE.expected}", *listed])
        )
    if not entries:
        raise empty_file(POKEDEX_FILE)
    return entries.values()


def _fields(row: Row, columns: Columns) -> tuple[str, str, list[str]]:
    name = type = ""
    places: list[str] = []
    for index, cell in enumerate(row.cells):
        if index == columns.name:
            name = _value(cell)
        elif index == columns.type:
            type = _value(cell)
        elif cell and index not in columns.skipped:
            places += filter(None, map(_value, _BETWEEN_CONTINENTS.split(cell)))
    return name, type, places


def _value(cell: str) -> str:
    return unguarded(tidy(cell))


def _problem(name: str, type: str, places: list[str]) -> str | None:
    if not name:
        return "the name is missing."
    if not type or not places:
        return f"{quoted(name)} has no {'continent' if type else 'type'}."
    if len(longest := max(name, type, *places, key=len)) > MAX_NAME_LENGTH:
        return f"{quoted(longest)} is over the limit of {MAX_NAME_LENGTH} characters."
    if is_number(type) or any(map(is_number, places)):
        return f"{quoted(name)} has a number where a type or a continent belongs."
    return None


def _too_many_rows() -> FileRefused:
    return POKEDEX_FILE.over_limit(f"{limits.MAX_POKEDEX_ROWS:,} rows")


def _refuse_far_too_many_rows(text: Text) -> None:
    """Counting rows is much quicker than reading them, and keeps none."""
    most = limits.MAX_POKEDEX_ROWS + _ROWS_TO_JUDGE_BY  # Titles and a header may come first.
    if text.content.count("\n") > most and next(islice(read_rows(text), most, None), None):
        raise _too_many_rows()


def _refuse_other_tables(rows: list[Row], columns: Columns) -> None:
    fields = [_fields(row, columns) for row in rows]
    if fields and not any(type or places for _, type, places in fields):
        raise FileRefused(
            f"That looks like a battle file, with one name a line. {POKEDEX_FILE.expected}",
            next_step=NextStep("To fight a battle, use", "battle"),
        )
    numeric = [
        row.line
        for row, (_, type, places) in zip(rows, fields, strict=True)
        if any(map(is_number, [type, *places]))
    ]
    if 2 * len(numeric) > len(rows):
        raise FileRefused(
            f"That looks like a table of stats: line {numeric[0]} has numbers where types or "
            f"continents belong. {POKEDEX_FILE.expected}"
        )
