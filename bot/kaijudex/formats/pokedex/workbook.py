"""Workbooks: xlsx, xls and ods.

A few kilobytes can ask calamine for gigabytes, and when Rust cannot allocate, it aborts the whole
process. So a workbook is only ever opened in a process of its own, with capped memory and time.
"""

import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kaijudex import separate_process
from kaijudex.errors import FileRefused
from kaijudex.formats.decoding import Row, empty_pokedex
from kaijudex.formats.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MIB, over_limit
from kaijudex.formats.pokedex.choices import NO_CHOICES, Choices
from kaijudex.formats.pokedex.columns import count_titles, find_header
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role, role_of
from kaijudex.formats.pokedex.sheet import (
    MAX_TITLE_ROWS,
    Sheet,
    bounded,
    in_sheet,
    located,
    sheet_called,
    too_many_columns,
)
from kaijudex.language import lazy
from kaijudex.rules.names import identity

MAX_MEMORY_BYTES = 384 * MIB
MAX_SECONDS = 20
_MAX_CELLS = 2_500_000
# calamine's other errors report a wrong call. These go by name, since a panic has no public class.
_DAMAGE = {"CalamineError", "PasswordError", "XmlError", "ZipError", "PanicException"}
_PARTS_SEARCHED = re.compile("content.xml|xl/worksheets/|META-INF/manifest.xml")

_TOO_LARGE = lazy(
    "That workbook is too large to open, or has a cell far outside its table. "
    "Copy the table into a new workbook, or save it as CSV."
)
_UNPACKS_TOO_FAR = lazy(
    "That file is over the limit of {limit} MiB, once unpacked, for a Pokédex file."
)
_ENCRYPTED = lazy("That workbook is encrypted with a password. Save a copy without one, or as CSV.")
_UNREADABLE = lazy(
    "I cannot open that file. It is a damaged workbook, one with a password, or an older Word "
    "or other office document. Open it, choose Save As or Download, and pick CSV."
)
# calamine reads these as empty cells, so only their markup shows that they are there.
_UNREAD = {
    rb'rows-spanned="(?!1")': lazy(
        "In an ods file, a merged cell fills only its first row. "
        "To have it fill them all, save the file as xlsx."
    ),
    rb' t="e"|value-type="error"': lazy(
        "The workbook has error cells, such as #N/A. They were read as empty."
    ),
}


def read_workbook(data: bytes, choices: Choices) -> Sheet:
    work = partial(_read, data, choices)
    try:
        return separate_process.call_capped(work, MAX_MEMORY_BYTES, MAX_SECONDS)
    except separate_process.OverCap:
        raise FileRefused(_TOO_LARGE()) from None


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Refuses the file if calamine cannot parse it. Any other error is ours, and is passed on."""
    try:
        yield
    except BaseException as error:
        if not (isinstance(error, OSError) or type(error).__name__ in _DAMAGE):
            raise
        cause = _TOO_LARGE if "limit exceeded" in str(error) else _UNREADABLE
        raise FileRefused(cause()) from None


def _check_archive(data: bytes) -> tuple[str, ...]:
    """Refuses a damaged, locked or enormous archive. Returns notes on cells that cannot be read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
            # A part that is larger than it claims fails its checksum.
            is_sound = size <= MAX_UNPACKED_BYTES and not archive.testzip()
            names = filter(_PARTS_SEARCHED.match, set(archive.namelist()) if is_sound else ())
            parts = list(map(archive.read, names))
    # zipfile raises RuntimeError for a password, or for a method of packing that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError):
        raise FileRefused(_UNREADABLE()) from None
    if size > MAX_UNPACKED_BYTES:
        raise over_limit(_UNPACKS_TOO_FAR(limit=MAX_UNPACKED_BYTES // MIB))
    if not is_sound:
        raise FileRefused(_UNREADABLE())
    if any(b"<manifest:encryption-data" in part for part in parts):
        raise FileRefused(_ENCRYPTED())
    return tuple(note() for mark, note in _UNREAD.items() if any(re.search(mark, p) for p in parts))


def _read(data: bytes, choices: Choices) -> Sheet:
    unread = _check_archive(data) if data.startswith(b"PK") else ()
    if not data.startswith(b"PK") and "EncryptedPackage".encode("utf-16-le") in data:
        raise FileRefused(_ENCRYPTED())
    with _refusing_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    if not (names := tuple(sheet.name for sheet in sheets)):
        raise empty_pokedex()
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    wanted = None if choices.sheet is None else sheet_called(choices.sheet, names)
    if choices.all_sheets:
        tables = (_whole(_load(book, n)) for n in names if n in visible or n == wanted)
        if sheet := _joined([t for t in tables if t.rows], replace(choices, sheet=wanted)):
            return replace(sheet, rows=bounded(sheet.rows), names=names, unread=unread)
    if wanted is not None:
        table = _load(book, wanted)
    else:
        # A choice of header or of columns is about the first sheet.
        is_open = choices.has_header is None and choices.columns.keys().isdisjoint(REQUIRED_ROLES)
        table = _best(book, names, visible if is_open else ())
    return replace(_whole(table), names=names, unread=unread)


def _best(book: CalamineWorkbook, names: Sequence[str], rivals: Sequence[str]) -> CalamineSheet:
    """Picks the first sheet that is three columns wide, unless only a rival has known headings."""
    load = partial(_load, book)
    tables = (s for s in map(load, names) if s.width >= 3)
    first = next(tables, None) or max(map(load, names), key=_area)
    others = [name for name in rivals if name != first.name]
    if not others or _is_headed(first):
        return first
    return next(filter(_is_headed, map(load, others)), first)


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    with _refusing_damage():
        with suppress(MergedCellsNotSupported):
            return book.get_sheet_by_name(name, load_merged_cells=True)
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _is_headed(table: CalamineSheet) -> bool:
    with suppress(FileRefused):
        top = Sheet(bounded(islice(_rows(table), MAX_TITLE_ROWS)))
        at = find_header(top, NO_CHOICES)
        return at is not None and set(map(role_of, top.rows[at].cells)) >= set(REQUIRED_ROLES)
    return False


def _whole(table: CalamineSheet) -> Sheet:
    with located(in_sheet(table.name)):
        return Sheet(bounded(_rows(table)), "row", name=table.name)


def _area(sheet: CalamineSheet) -> int:
    return sheet.width * sheet.height


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    top, left = sheet.start or (0, 0)
    if left + sheet.width > MAX_COLUMNS:
        raise too_many_columns()
    if _area(sheet) > _MAX_CELLS:
        raise FileRefused(_TOO_LARGE())
    with _refusing_damage():
        table = sheet.to_python()
    merged = []
    with suppress(MergedCellsNotSupported):  # An ods file does not give them.
        merged = sheet.merged_cell_ranges
    # A cell that is merged down several rows belongs to each of them.
    for (first, column), (last, end) in merged:
        if first >= top and 0 <= column - left < sheet.width:
            rows = table[first - top : last - top + 1]
            for row in rows[1:]:
                row[column - left] = rows[0][column - left]
            if rows and end > column:
                _spread_type_heading(rows[0], column - left)
    for number, values in enumerate(table, top + 1):
        if values.count("") < len(values):
            yield Row(number, [""] * left + list(map(_text, values)))


def _spread_type_heading(row: list[Any], index: int) -> None:
    """Lets `Types`, merged across two columns, head both, unless it is a title on its own."""
    if role_of(str(row[index])) is Role.TYPE and row.count("") < len(row) - 1:
        row[index + 1 : index + 2] = [row[index]]


def _text(value: object) -> str:
    """Returns a cell's value as text: a workbook holds 25 as 25.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _joined(sheets: Sequence[Sheet], choices: Choices) -> Sheet | None:
    """Joins the sheets that share a header: the chosen sheet's, or else the commonest one."""
    starts = [count_titles(sheet.rows) for sheet in sheets]
    openings = Counter(
        tuple(sheet.rows[at].cells) for sheet, at in zip(sheets, starts, strict=True)
    )
    groups: defaultdict[tuple[str, ...], list[Sheet]] = defaultdict(list)
    for sheet, start in zip(sheets, starts, strict=True):
        with suppress(FileRefused):  # It lacks the row that was chosen as the header.
            at = find_header(sheet, choices)
            is_shared = openings[tuple(sheet.rows[start].cells)] > 1
            if at is None and is_shared and choices.has_header is None:
                at = start
            header = () if at is None else tuple(map(identity, sheet.rows[at].cells))
            rows = sheet.rows[start if choices.has_header is False else at :]
            groups[header].append(replace(sheet, rows=rows, has_header=bool(header)))
    group = max(groups.values(), key=lambda group: _merit(group, choices), default=[])
    skip = int(bool(group) and group[0].has_header)
    origins = tuple(sheet.name or "" for sheet in group for _ in sheet.rows[skip:])
    if not origins:
        return None
    rows = group[0].rows[:skip] + [row for sheet in group for row in sheet.rows[skip:]]
    return replace(group[0], rows=rows, origins=origins)


def _merit(group: Sequence[Sheet], choices: Choices) -> tuple[bool, bool, int]:
    is_chosen = any(sheet.name == choices.sheet for sheet in group)
    return is_chosen, group[0].has_header, sum(len(sheet.rows) for sheet in group)
