"""A zip of a sheet, pictures and `types.json`. Nothing in one is ever written to disk."""

import io
import json
import re
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from kaijudex import separate_process
from kaijudex.errors import FileRefused
from kaijudex.formats import picture_file
from kaijudex.formats.decoding import dos_page_of, to_unicode
from kaijudex.formats.limits import MAX_EXPORT_BYTES, MIB, FileKind
from kaijudex.formats.picture_file import FORMATS, Art, Upload, extension_of
from kaijudex.formats.picture_names import Fit, match_pictures, named
from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices
from kaijudex.formats.pokedex.fields import write_pokedex
from kaijudex.formats.pokedex.reader import PokedexReading, examine_pokedex
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import located, sheet_called
from kaijudex.formats.words import type_meant
from kaijudex.language import Message, _, lazy
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity
from kaijudex.rules.species import Species

UPLOADED_ZIP = FileKind(64 * MIB)
"""A zip that is held in memory. One on disk is limited only by what it unpacks to."""
MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 1024 * MIB
_MAX_DIRECTORY_BYTES = 4 * MIB
_MAX_NAME_LENGTH = 500
_MAX_TYPES_BYTES = MIB  # JSON can take forty times its size in memory.
_MAX_BYTES_COMPARED_HERE = 64 * 1024
_LEAST_BYTES_COUNTED = 4096
_PICTURES_AT_ONCE = 100
_BYTES_AT_ONCE = 12 * MIB
_MAX_RIVALS = 25
_PICTURES_TO_JUDGE_BY = 1000

_WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_SPREADSHEETS = ("csv", "tsv", *_WORKBOOKS)
_TABLES = (*_SPREADSHEETS, "json", "jsonl", "txt", "md")
_TYPES = "types.json"
_TYPES_EXAMPLE = '{"types": {"lava": "fire"}}'
_OF_A_DOCUMENT = re.compile(
    r"(\[Content_Types]\.xml|mimetype|content\.xml|(xl|_rels)/.*\.(xml|rels)|Index/.*\.iwa)$"
)
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|node_modules/|\.\w|~\$|\.~"
    r"|(thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.txt|\.md)?)$)",
    re.IGNORECASE,
)
_NEVER_A_SHEET = re.compile(
    r"(^|/)(credits?|authors|artists|attributions?|package(-lock)?)\.\w+$", re.IGNORECASE
)
_OUTSIDE = re.compile(r"^/|^\w:|(^|/)\.\./")
_FIT_FOR_A_FILE = re.compile(r"\w[\w .,'()-]{0,59}")
_IS_ENCRYPTED, _IS_UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_UNREADABLE_NAMES = lazy(
    "The names of that zip's files are in another language's encoding. "
    "Make the zip again with names in UTF-8, as 7-Zip can."
)
_NOTES: dict[str, Message] = {
    **picture_file.PROBLEMS,
    "foreign": partial(
        lazy("Left out {names}, since it does not look like {example}."), example=_TYPES_EXAMPLE
    ),
    "other": lazy("Left out these files: {names}."),
    "read": lazy("Read the species from {names}."),
    "svg": lazy("SVG is not read. Save these as PNG: {names}."),
    "misnamed": lazy("These pictures have the wrong extension, but were read: {names}."),
    "outside": lazy("Left out files whose names lead outside the zip: {names}."),
    "types": lazy("Left out what is not one of the 18 types in types.json: {names}."),
    "zip": lazy("A zip inside a zip is not opened. Unpack these first: {names}."),
}


class Extras(NamedTuple):
    """What is known of a zip besides its sheet and its pictures. It is kept as JSON."""

    notes: Sequence[str] = ()
    types: Mapping[str, str] = {}
    rivals: Sequence[tuple[str, int]] = ()
    """Until the uploader chooses, the name and size of each file that could be the sheet."""


class _Bounded:
    """Refuses to read an oversized zip directory, which takes ten times its size in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > _MAX_DIRECTORY_BYTES:
            raise _too_many_entries()
        return self._file.read(size)


def open_zip(file: IO[bytes], max_seconds: int, choices: Choices = NO_CHOICES) -> "WorldZip | None":
    """Opens a zip. Returns None for any other file, even a workbook or document that is a zip."""
    if not (start := file.read(200)).startswith((b"PK\3\4", b"PK\5\6")):
        return None
    try:
        archive = zipfile.ZipFile(_Bounded(file))
    except FileRefused:
        raise
    except _DAMAGE:
        if _OF_A_DOCUMENT.match(start[30 : 30 + max(start[26:27], default=0)].decode("latin-1")):
            return None
        raise FileRefused(_("That zip is damaged or cut short. Make it again.")) from None
    is_document = any(map(_OF_A_DOCUMENT.match, archive.namelist()))
    return None if is_document else WorldZip(archive, max_seconds, choices)


class WorldZip:
    """An opened zip: its sheet, its types, and pictures that `scale_next` reads in batches."""

    def __init__(self, archive: zipfile.ZipFile, max_seconds: int, choices: Choices) -> None:
        self._archive, self._deadline = archive, time.monotonic() + max_seconds
        self._noted = defaultdict[str, list[str]](list)
        self._waiting: list[Upload] = []
        self._pictures: list[tuple[str, zipfile.ZipInfo]] = []
        self._types: dict[str, str] = {}
        self._causes: list[str] = []
        self.choices = choices
        """The choices that are left for the sheet, once `sheet` has named a file."""
        others = {}
        for name, entry in self._files(choices.encoding):
            if name.lower().rpartition("/")[2] == _TYPES and not self._types:
                self._read_types(name, entry)
            elif extension_of(name) not in FORMATS:
                others[name] = entry
            elif entry.file_size > picture_file.MAX_BYTES:
                self._noted["bytes"].append(name)
            else:
                self._pictures.append((name, entry))
        self.total = len(self._pictures)
        tables = {name: others[name] for name in others if extension_of(name) in _TABLES}
        self.sheets = self._named_sheet(tables) or self._likeliest_sheets(tables)
        """The sheet by its name, or each file that could be it, or none."""
        if len(self.sheets) == 1 < len(tables):
            self._noted["read"] = list(self.sheets)
        for name in (name for name in others if name not in self.sheets):
            kind = extension_of(name)
            self._noted[kind if kind in ("zip", "svg") else "other"].append(name)
        if not (self.sheets or self.total):
            cause = _("That zip has neither a sheet nor a picture.")
            raise FileRefused(" ".join([cause, *self.extras.notes]))

    @property
    def done(self) -> int:
        return self.total - len(self._pictures) - len(self._waiting)

    @property
    def extras(self) -> Extras:
        notes = [_NOTES[kind](names=named(names)) for kind, names in self._noted.items()]
        rivals = [(name, len(data)) for name, data in self.sheets.items()]
        return Extras(notes + self._causes, self._types, rivals if rivals[1:] else ())

    def scale_next(self) -> list[Art]:
        if time.monotonic() > self._deadline:
            raise FileRefused(_("I ran out of time. Try again later, or import the zip in parts."))
        room = _BYTES_AT_ONCE - sum(len(upload.data) for upload in self._waiting)
        while self._pictures and room > 0 and len(self._waiting) < _PICTURES_AT_ONCE:
            name, entry = self._pictures.pop(0)
            room -= entry.file_size
            self._waiting.append(Upload(name, self._read(name, entry)))
        outcomes = picture_file.scale_some(self._waiting)
        for upload, outcome in zip(self._waiting, outcomes, strict=False):
            if isinstance(outcome, str) or outcome.is_misnamed:
                self._noted[outcome if isinstance(outcome, str) else "misnamed"].append(upload.name)
        del self._waiting[: len(outcomes)]
        return [outcome for outcome in outcomes if isinstance(outcome, Art)]

    def _read_types(self, name: str, entry: zipfile.ZipInfo) -> None:
        data = self._whole(name, entry, _MAX_TYPES_BYTES)
        try:
            content = json.loads(data)
        except (ValueError, RecursionError):
            broken = lazy("types.json must look like {example}. Correct it.")
            raise FileRefused(broken(example=_TYPES_EXAMPLE)) from None
        match content:
            case {"types": dict(types)} if all(isinstance(to, str) for to in types.values()):
                self._types = types
                if unknown := [to for to in types.values() if identity(to) not in STANDARD_TYPES]:
                    self._noted["types"] = unknown
            case _:
                self._noted["foreign"].append(name)

    def _named_sheet(self, tables: Mapping[str, zipfile.ZipInfo]) -> dict[str, bytes]:
        """Reads the file chosen as `dex.csv`, `data/dex.csv` or `dex.xlsx:Tab`, if any."""
        file, _colon, tab = (self.choices.sheet or "").replace("\\", "/").partition(":")
        ending = re.compile(rf"(^|/){re.escape(identity(file))}(\.csv)?$")
        if found := [name for name in tables if file and ending.search(identity(self._top + name))]:
            name = min(found, key=len)
            self.choices = replace(self.choices, sheet=tab or None)
            return {name: self._whole(name, tables[name], MAX_EXPORT_BYTES)}
        return {}

    def _likeliest_sheets(self, tables: Mapping[str, zipfile.ZipInfo]) -> dict[str, bytes]:
        """Compares files up to the size of the largest sheet: spreadsheets and small ones first."""
        files, spent = dict[str, bytes](), 0
        for name in sorted(tables, key=lambda n: (not _is_spreadsheet(n), tables[n].file_size)):
            # Each workbook is opened in a process of its own.
            least = MIB if extension_of(name) in _WORKBOOKS else _LEAST_BYTES_COUNTED
            size = max(tables[name].file_size, least)
            fits = size <= MAX_EXPORT_BYTES - spent
            if (fits or (_is_spreadsheet(name) and not files)) and not _NEVER_A_SHEET.search(name):
                files[name], spent = self._whole(name, tables[name], MAX_EXPORT_BYTES), spent + size
        pictures = [name for name, _entry in self._pictures]
        compare = partial(likeliest, files, pictures, self.choices)
        is_small = sum(map(len, files.values())) <= _MAX_BYTES_COMPARED_HERE
        names, self._causes = compare() if is_small else separate_process.call(compare)
        if self.choices.sheet and len(names) != 1:  # No one file has such a sheet either.
            sheet_called(self.choices.sheet, list(tables))
        return {name: files[name] for name in names}

    def _files(self, encoding: str | None) -> Iterator[tuple[str, zipfile.ZipInfo]]:
        """Yields the files that matter, named without a top folder that holds them all."""
        if len(self._archive.infolist()) > MAX_ENTRIES:
            raise _too_many_entries()
        unpacked, files = 0, list(_with_names(self._archive.infolist(), encoding))
        tops = {name.partition("/")[0] for name, _entry in files} - {"__MACOSX"}
        self._top = f"{tops.pop()}/" if len(tops) == 1 else ""
        for name, entry in files:
            if (unpacked := unpacked + entry.file_size) > MAX_UNPACKED_BYTES:
                raise FileRefused(
                    _(
                        "With {name}, that zip unpacks to over {limit} MiB. Make it smaller.",
                        name=named([name]),
                        limit=MAX_UNPACKED_BYTES // MIB,
                    )
                )
            if _OUTSIDE.search(name):
                self._noted["outside"].append(name)
            elif not (name.endswith("/") or _CLUTTER.search(name.removeprefix(self._top))):
                yield name.removeprefix(self._top), entry

    def _whole(self, name: str, entry: zipfile.ZipInfo, max_bytes: int) -> bytes:
        if entry.file_size > max_bytes:
            too_large = lazy("{name} is over the limit of {limit} MiB. Shorten it and try again.")
            raise FileRefused(too_large(name=named([name]), limit=max_bytes // MIB))
        return self._read(name, entry)

    def _read(self, name: str, entry: zipfile.ZipInfo) -> bytes:
        """Reads an entry, never past the size that it claims. Only Deflate can be stopped there."""
        problem = lazy("{name} is damaged in that zip. Make the zip again.")
        if entry.flag_bits & _IS_ENCRYPTED:
            problem = lazy("{name} is encrypted in that zip. Make one without a password.")
        elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = lazy("{name} is packed in an unusual way. Make the zip again with Deflate.")
        else:
            with suppress(*_DAMAGE), self._archive.open(entry) as file:
                return b"".join(iter(partial(file.read, MIB), b""))
        raise FileRefused(problem(name=named([name])))


def write_zip(
    species: Sequence[Species],
    pictures: Iterable[tuple[str, bytes]],
    types_json: object,
) -> bytes:
    """Zips a world. Pictures come by their species' identity, and bear its name where possible."""
    rows = {identity(one.name): one for one in species}
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (key, picture) in enumerate(pictures, 1):
            extension = "png" if picture.startswith(b"\x89PNG") else "jpg"
            name = f"pictures/{rows[key].name}.{extension}"
            if not _FIT_FOR_A_FILE.fullmatch(rows[key].name):
                name = f"pictures/#{number}.{extension}"
                rows[key] = replace(rows[key], picture=name)
            archive.writestr(name, picture, zipfile.ZIP_STORED)
        archive.writestr("pokedex.csv", write_pokedex(rows.values()))
        archive.writestr(_TYPES, json.dumps(types_json))
    return output.getvalue()


def _with_names(
    entries: list[zipfile.ZipInfo], encoding: str | None
) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    """Names each entry. Without saying so, macOS writes UTF-8, and Windows a DOS code page."""
    unmarked = [entry.orig_filename for entry in entries if _has_unmarked_name(entry)]
    try:
        text, _notes = to_unicode("\n".join(unmarked).encode("cp437"), dos_page_of(encoding))
    except FileRefused:
        raise FileRefused(_UNREADABLE_NAMES()) from None
    decoded = dict(zip(unmarked, text.split("\n"), strict=False))
    for entry in entries:
        name = decoded.get(entry.orig_filename, entry.filename)
        yield name.replace("\\", "/")[-_MAX_NAME_LENGTH:], entry


def _has_unmarked_name(entry: zipfile.ZipInfo) -> bool:
    """Says whether zipfile knew no encoding for the name, and so read it as cp437."""
    raw = entry.orig_filename
    # Python 3.12 takes the name from another field, if the zip has one.
    is_kept = entry.filename.replace("\\", "/") == raw.replace("\\", "/")
    return is_kept and not (entry.flag_bits & _IS_UTF8 or raw.isascii() or "\n" in raw)


def _too_many_entries() -> FileRefused:
    return FileRefused(_("That zip has over {limit} files. Make it smaller.", limit=MAX_ENTRIES))


def _is_spreadsheet(name: str) -> bool:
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
            unread += [name] if _is_spreadsheet(name) and not lacks_the_sheet else []
            notes = [refusal.cause] if extension_of(name) == "json" else notes
            continue
        lists_pictures = any(extension_of(one.name) in FORMATS for one in reading.species)
        if (_is_spreadsheet(name) or _is_plain(reading)) and not lists_pictures:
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
        best = list(filter(_is_spreadsheet, best)) or best
    else:
        best = [] if pictures or unread else plain
    return best or every, []


def naming_file(name: str | None) -> AbstractContextManager[None]:
    """Adds to a refusal which of a zip's files it is about, if it is about one."""
    return located(_("That is in the file {name}.", name=named([name])) if name else "")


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
