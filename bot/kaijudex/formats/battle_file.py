"""Reads a battle file: the names of monsters in order of arrival.

A long battle repeats few names, so each distinct line is examined once.
"""

import csv
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from kaijudex.errors import FileRefused, NextStep
from kaijudex.formats.decoding import DELIMITERS, decode, empty_file, line_number
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES
from kaijudex.rules.battle import GUARDIANS
from kaijudex.rules.names import MAX_NAME_LENGTH, identity, is_tidy, tidy
from kaijudex.rules.pokedex import STANDARD_TYPES
from kaijudex.rules.safe_text import quoted

_GUARDIAN_KEYS = frozenset(map(identity, GUARDIANS))
_GUARDIAN_WORD = re.compile(rf"\b({'|'.join(GUARDIANS)})\b", re.IGNORECASE)
_HEADING = re.compile(
    r"((space )?monsters?|kaijus?)([ _]?(names?|list))?:?|(names?|arrivals?|column ?1):?",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"\(?\d+[.):](?!\d) ?|[-*+–—] |[•◦‣▪●·\uf0b7] ?")
_BARE_NUMBER = re.compile(r"#?\d+(?: [-–])? ")
_CELL_SYNTAX = re.compile(f'[{DELIMITERS}"]')
_FILLED_LINE = re.compile(f"[^\\s{DELIMITERS}][^\n]*")
_LINES_TO_JUDGE_BY = 200
_MAX_TITLES = 4


@dataclass(frozen=True)
class Arrivals:
    names: list[str]
    notes: tuple[str, ...]


def read_battle(data: bytes) -> Arrivals:
    text = decode(data, BATTLE_FILE)
    notes = list(text.notes)
    delimiters = text.delimiter or DELIMITERS
    lines = _lines(text.content)
    sample = list(islice(filter(str.strip, lines), _LINES_TO_JUDGE_BY))
    rows = [row for line in sample if (row := _cells(line, delimiters))]

    if _is_one_row_of_names(rows):
        names = [cell for row in rows for cell in row]
        distinct: Collection[str] = dict.fromkeys(names)
        notes.append("Read the line as a list of names, split at its separators.")
    else:
        _refuse_tables(rows)
        names, distinct = lines, dict.fromkeys(lines)
        if not _are_names_already(distinct):
            names, distinct = _rename(lines, {line: _name(line, delimiters) for line in distinct})
    if skipped := _heading_and_titles(names):
        titles = " and the title above it" if skipped > 1 else ""
        notes.append(f"Skipped the heading {quoted(names[skipped - 1])}{titles}.")
        del names[:skipped]
    if mark := _list_mark(names[:_LINES_TO_JUDGE_BY]):
        notes.append("Read as a list, leaving out its numbers or bullets.")
        if not mark.match(names[0]) and identity(names[0]) not in _GUARDIAN_KEYS:
            notes.append(f"Skipped the title {quoted(names.pop(0))}.")
        names, distinct = _rename(names, {name: _unmarked(name, mark) for name in distinct})

    if not names:
        raise empty_file(BATTLE_FILE)
    if len(names) > MAX_BATTLE_NAMES:
        raise _too_many_names()
    if max(map(len, distinct)) > MAX_NAME_LENGTH:
        _refuse_long_names(names, text.content)
    return Arrivals(names, (*notes, *_guardian_notes(distinct)))


def _too_many_names() -> FileRefused:
    return BATTLE_FILE.over_limit(f"{MAX_BATTLE_NAMES:,} names")


def _lines(content: str) -> list[str]:
    """Split only what is known to be few enough lines, so that a refusal takes little memory."""
    most = MAX_BATTLE_NAMES + _MAX_TITLES + 1  # Titles and a heading are not names.
    if content.count("\n") <= most:
        return content.rstrip("\n").split("\n")
    if next(islice(_FILLED_LINE.finditer(content), most, None), None):
        raise _too_many_names()
    return _FILLED_LINE.findall(content)


def _cells(line: str, delimiters: str) -> list[str]:
    """The line's filled cells."""
    line = line.strip().strip(delimiters)
    delimiter = max(delimiters, key=line.count)
    if line.count(delimiter) > MAX_BATTLE_NAMES:
        raise _too_many_names()
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except (csv.Error, ValueError):  # Quotes that no spreadsheet wrote are part of the name.
        cells = line.split(delimiter)
    return [name for cell in cells if (name := tidy(cell))]


def _are_names_already(lines: Collection[str]) -> bool:
    """Most files are clean, which one look at all their lines together can tell."""
    text = " ".join(lines)
    return bool(text) and is_tidy(text) and not any(mark in text for mark in f'{DELIMITERS}"')


def _name(line: str, delimiters: str) -> str:
    if not _CELL_SYNTAX.search(line):
        return tidy(line)
    cells = _cells(line, delimiters)
    return "".join(cells) if len(cells) <= 1 else tidy(line.strip().strip(delimiters))


def _rename(lines: list[str], names: dict[str, str]) -> tuple[list[str], Collection[str]]:
    """Replace each line by its name, dropping blanks. Also returns the distinct names."""
    return list(filter(None, map(names.__getitem__, lines))), set(names.values()) - {""}


def _heading_and_titles(names: list[str]) -> int:
    """How many lines come before the names. Below the first line, `Monster` could be one."""
    for above, name in enumerate(names[: _MAX_TITLES + 1]):
        if _HEADING.fullmatch(name) and (not above or "name" in name.casefold()):
            return above + 1
        if identity(name) in _GUARDIAN_KEYS:
            break
    return 0


def _is_one_row_of_names(rows: list[list[str]]) -> bool:
    if rows and len(rows[0]) == 1 and _HEADING.fullmatch(rows[0][0]):
        rows = rows[1:]
    return len(rows) == 1 and len(rows[0]) > 1 and identity(rows[0][1]) not in STANDARD_TYPES


def _refuse_tables(rows: list[list[str]]) -> None:
    wide = [row for row in rows if len(row) > 1 and not _is_numbered_name(row)]
    if 2 * len(wide) <= len(rows):
        return
    cells = {identity(cell) for row in wide for cell in row}
    if cells & _GUARDIAN_KEYS or any(map(str.isdigit, cells)) or min(map(len, wide)) == 2:
        raise FileRefused(
            f"That looks like a table with several columns, such as {quoted(', '.join(wide[0]))}. "
            f"{BATTLE_FILE.expected} Keep only the names."
        )
    raise FileRefused(
        f"That looks like a Pokédex (name, type, continents). {BATTLE_FILE.expected}",
        next_step=NextStep("To load a Pokédex, use", "pokedex import"),
    )


def _is_numbered_name(row: list[str]) -> bool:
    """Word processors put a tab between a list's mark and its text."""
    return len(row) == 2 and bool(_LIST_MARK.fullmatch(row[0] + " "))


def _list_mark(names: list[str]) -> re.Pattern[str] | None:
    """The pattern of the marks, if these names are a list."""
    if 2 * sum(bool(_LIST_MARK.match(name)) for name in names) > len(names):
        return _LIST_MARK
    # "20000 Fathoms" is a name, so bare numbers must count up from one.
    numbers = [name.lstrip("#0").partition(" ")[0] for name in names if _BARE_NUMBER.match(name)]
    counts_up = numbers == [str(number + 1) for number in range(len(numbers))]
    return _BARE_NUMBER if counts_up and len(numbers) >= max(2, len(names) - 1) else None


def _unmarked(name: str, mark: re.Pattern[str]) -> str:
    found = mark.match(name + " ")
    return name[found.end() :] if found else name


def _refuse_long_names(names: Iterable[str], content: str) -> None:
    if name := next((name for name in names if len(name) > MAX_NAME_LENGTH), None):
        long_line = re.search(f"^.{{{MAX_NAME_LENGTH + 1}}}", content, re.MULTILINE)
        where = f"Line {line_number(content, long_line.start())}" if long_line else "The file"
        raise FileRefused(
            f"{where} has a name over the limit of {MAX_NAME_LENGTH} characters: {quoted(name)}. "
            f"{BATTLE_FILE.expected}"
        )


def _guardian_notes(names: Collection[str]) -> list[str]:
    from rapidfuzz import process  # Imported late, to keep `import kaijudex` quick.
    from rapidfuzz.distance import OSA

    lookalikes = sorted(_lookalikes(names))
    notes = [
        f"{quoted(name)} fought as a space monster. Did you mean {guardian}?"
        for guardian in GUARDIANS
        for name, edits, _ in process.extract(
            guardian, lookalikes, scorer=OSA.distance, processor=str.casefold, score_cutoff=1
        )
        if edits
    ]
    has_guardian = any(name.casefold() in _GUARDIAN_KEYS for name in lookalikes)
    for name in filter(_GUARDIAN_WORD.search, lookalikes):
        if identity(name) not in _GUARDIAN_KEYS and (not has_guardian or _CELL_SYNTAX.search(name)):
            notes.append(f"Read {quoted(name)} as one space monster. Put one name a line.")
            break
    return notes


def _lookalikes(names: Collection[str]) -> list[str]:
    """A quick first sieve. One slip leaves the start or the end of a guardian's name whole."""
    return [
        name
        for name in names
        if "god" in (key := name.casefold()) or "illa" in key or "mo" in key or "hra" in key
    ]
