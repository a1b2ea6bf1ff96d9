"""A zip of a sheet, pictures and `types.json`. Nothing in one is ever written to disk."""

import io
import json
import re
import time
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats import picture_file
from kaijudex.formats.decoding import dos_page_of, to_unicode
from kaijudex.formats.limits import MAX_EXPORT_BYTES, MIB, FileKind
from kaijudex.formats.picture_file import Art, Upload, extension_of
from kaijudex.formats.picture_names import named
from kaijudex.formats.pokedex.writer import write_pokedex
from kaijudex.language import _, lazy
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
_PICTURES_AT_ONCE = 100
_BYTES_AT_ONCE = 12 * MIB

_TYPES = "types.json"
_SHEETS_BEST_FIRST = ("csv tsv xlsx xlsm xls ods", "json", "txt md")
_OF_A_DOCUMENT = re.compile(r"(\[Content_Types]\.xml|mimetype|content\.xml)$|(xl|_rels|Index)/")
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.\w|~\$|\.~|(thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.txt|\.md)?)$)",
    re.IGNORECASE,
)
_OUTSIDE = re.compile(r"^/|^\w:|(^|/)\.\./")
_FIT_FOR_A_FILE = re.compile(r"\w[\w .,'()-]{0,59}")
_IS_ENCRYPTED, _IS_UTF8 = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_UNREADABLE_NAMES = lazy(
    "The names of that zip's files are in another language's encoding. "
    "Make the zip again with names in UTF-8, as 7-Zip can."
)
_NOTES = {
    **picture_file.PROBLEMS,
    "misnamed": lazy("These pictures have the wrong extension, but were read: {names}."),
    "outside": lazy("Left out files whose names lead outside the zip: {names}."),
    "types": lazy("Left out what is not one of the 18 types in types.json: {names}."),
    "zip": lazy("A zip inside a zip is not opened. Unpack these first: {names}."),
}


class Extras(NamedTuple):
    """What is known of a zip besides its sheet and its pictures. It is kept as JSON."""

    notes: Sequence[str] = ()
    types: Mapping[str, str] = {}


class _Bounded:
    """Refuses to read an oversized zip directory, which takes ten times its size in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > _MAX_DIRECTORY_BYTES:
            raise _too_many_entries()
        return self._file.read(size)


def open_zip(file: IO[bytes], max_seconds: int, encoding: str | None = None) -> "WorldZip | None":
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
    return None if is_document else WorldZip(archive, max_seconds, encoding)


class WorldZip:
    """An opened zip: its sheet, its types, and pictures that `scale_next` reads in batches."""

    def __init__(self, archive: zipfile.ZipFile, max_seconds: int, encoding: str | None) -> None:
        self._archive, self._deadline = archive, time.monotonic() + max_seconds
        self._noted = defaultdict[str, list[str]](list)
        self._waiting: list[Upload] = []
        files = list(self._files(encoding))
        types = [file for file in files if file[0].lower().rpartition("/")[2] == _TYPES][:1]
        sheets = _sheets_among([file for file in files if file not in types])
        self._types = _types_in(self._whole(*types[0], _MAX_TYPES_BYTES)) if types else {}
        if unknown := [to for to in self._types.values() if identity(to) not in STANDARD_TYPES]:
            self._noted["types"] = unknown
        self.sheet = self._whole(*sheets[0], MAX_EXPORT_BYTES) if sheets else None
        self._pictures = []
        for name, entry in files:
            if extension_of(name) not in picture_file.FORMATS:
                if (name, entry) not in sheets + types:
                    self._noted["zip" if extension_of(name) == "zip" else "kind"].append(name)
            elif entry.file_size > picture_file.MAX_BYTES:
                self._noted["bytes"].append(name)
            else:
                self._pictures.append((name, entry))
        self.total = len(self._pictures)
        if self.sheet is None and not self.total:
            cause = _("That zip has neither a sheet nor a picture.")
            raise FileRefused(" ".join([cause, *self.extras.notes]))

    @property
    def done(self) -> int:
        return self.total - len(self._pictures) - len(self._waiting)

    @property
    def extras(self) -> Extras:
        notes = [_NOTES[kind](names=named(names)) for kind, names in self._noted.items()]
        return Extras(notes, self._types)

    def scale_next(self) -> list[Art]:
        if time.monotonic() > self._deadline:
            raise FileRefused(_("That zip takes too long to read. Import it in several parts."))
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

    def _files(self, encoding: str | None) -> Iterator[tuple[str, zipfile.ZipInfo]]:
        if len(self._archive.infolist()) > MAX_ENTRIES:
            raise _too_many_entries()
        unpacked = 0
        for name, entry in _with_names(self._archive.infolist(), encoding):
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
            elif not (name.endswith("/") or _CLUTTER.search(name)):
                yield name, entry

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


def _sheets_among(files: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """Returns the one sheet in a list, or none. Beside a spreadsheet, a text file is only notes."""
    for extensions in _SHEETS_BEST_FIRST:
        sheets = [file for file in files if extension_of(file[0]) in extensions.split()]
        if sheets[1:]:
            names = named([file[0] for file in sheets])
            raise FileRefused(_("That zip has several sheets: {names}. Keep one.", names=names))
        if sheets:
            return sheets
    return []


def _types_in(file: bytes) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        match json.loads(file):
            case {"types": dict(types)} if all(isinstance(to, str) for to in types.values()):
                return types
    example = '{"types": {"lava": "fire"}}'
    raise FileRefused(_("types.json must look like {example}. Correct it.", example=example))


def _too_many_entries() -> FileRefused:
    return FileRefused(_("That zip has over {limit} files. Make it smaller.", limit=MAX_ENTRIES))
