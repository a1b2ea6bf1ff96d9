"""Which of a zip's files is its sheet."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from kaijudex.errors import FileRefused
from kaijudex.formats.picture_file import FORMATS, extension_of
from kaijudex.formats.picture_names import Fit, match_pictures, named
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.words import type_meant
from kaijudex.language import _

WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_SPREADSHEETS = ("csv", "tsv", *WORKBOOKS)
KINDS = (*_SPREADSHEETS, "json", "jsonl", "txt", "md")
_MAX_RIVALS = 25
_PICTURES_TO_JUDGE_BY = 1000


def is_spreadsheet(name: str) -> bool:
    return extension_of(name) in _SPREADSHEETS


def likeliest(
    files: Mapping[str, bytes], pictures: Sequence[str], choices: Choices
) -> tuple[list[str], list[str]]:
    """Returns the sheet's name, several if nothing settles it, or none. With none come notes."""
    readings, unread, notes = {}, [], list[str]()
    for name, data in files.items():
        try:
            with naming_file(name):
                reading = examine_pokedex(data, choices)
        except FileRefused as refusal:
            lacks_the_sheet = choices.sheet and len(files) > 1
            unread += [name] if is_spreadsheet(name) and not lacks_the_sheet else []
            notes = [refusal.cause] if extension_of(name) == "json" else notes
            continue
        lists_pictures = any(extension_of(one.name) in FORMATS for one in reading.species)
        if (is_spreadsheet(name) or _is_plain(reading)) and not lists_pictures:
            readings[name] = reading
    rivals = sorted(readings, key=lambda name: -len(readings[name].species))[:_MAX_RIVALS]
    if len(every := (rivals + unread)[:_MAX_RIVALS]) <= 1:
        return every, [] if every else notes
    sample = pictures[:: len(pictures) // _PICTURES_TO_JUDGE_BY + 1]
    scores = {name: _score(readings[name], sample) for name in rivals}
    plain = [name for name in rivals if _is_plain(readings[name])]
    if most := max(scores.values(), default=0):
        best = [name for name in plain if scores[name] == most]
        # One list is often saved both as a spreadsheet and as JSON.
        best = list(filter(is_spreadsheet, best)) or best
    else:
        best = [] if pictures or unread else plain
    return best or every, []


@contextmanager
def naming_file(name: str | None) -> Iterator[None]:
    """Adds to a refusal which of a zip's files it is about, if it is about one."""
    try:
        yield
    except FileRefused as refusal:
        where = [_("That is in the file {name}.", name=named([name]))] if name else []
        raise FileRefused("\n".join([refusal.cause, *where]), refusal.next_step) from None


def _is_plain(reading: PokedexReading) -> bool:
    """Says whether known headings, or else known types, show that this lists species."""
    layout = reading.layout
    if layout.has_header:
        known = {Role.TYPE, Role.CONTINENT}.intersection(layout.filled)
        return Role.NAME in layout.filled and bool(known)
    return not layout.doubtful_row and any(map(type_meant, reading.types))


def _score(reading: PokedexReading, pictures: Sequence[str]) -> int:
    """Counts the species that get a picture. A number counts half, as any list may have it."""
    chosen, _notes = match_pictures(
        pictures, reading.species, reading.picture_files, reading.numbers
    )
    return sum(1 if fit is Fit.NUMBER else 2 for _index, fit in chosen.values())
