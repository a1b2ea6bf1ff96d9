"""Workbooks: xlsx, xls and ods.

A few kilobytes can ask calamine for gigabytes, and when Rust cannot allocate, it aborts the whole
process. So a workbook is only ever opened in a process of its own, with capped memory and time.
"""

import io
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, MIB, POKEDEX_FILE
from kaijudex.formats.pokedex.sheet import Sheet, bounded, sheet_called, too_many_columns
from kaijudex.formats.table import Row

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_MEMORY_BYTES = 384 * MIB
MAX_SECONDS = 20
_MAX_CELLS = 2_500_000

_TOO_LARGE = (
    "That workbook is too large to open, or has a cell far outside its table. "
    "Copy the table into a new workbook, or save it as CSV."
)
_ENCRYPTED = "That workbook is encrypted with a password. Save a copy without one, or as CSV."
_UNREADABLE = (
    "I cannot open that file. It is a damaged workbook, one with a password, or an older Word "
    "or other office document. Open it, choose Save As or Download, and pick CSV."
)


def read_workbook(data: bytes, wanted: str | None) -> Sheet:
    from kaijudex import separate_process  # Imported late, to keep `import kaijudex` quick.

    try:
        return separate_process.call_capped(
            partial(_read_or_refuse, data, wanted), MAX_MEMORY_BYTES, MAX_SECONDS
        )
    except separate_process.OverCap:
        raise FileRefused(_TOO_LARGE) from None


def _read_or_refuse(data: bytes, wanted: str | None) -> Sheet:
    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise FileRefused(_ENCRYPTED)
        return _read(data, wanted)
    except (FileRefused, MemoryError, ImportError):
        raise
    except BaseException as error:  # A panic in Rust is not an Exception.
        raise FileRefused(_TOO_LARGE if "limit exceeded" in str(error) else _UNREADABLE) from None


def _check_archive(data: bytes) -> None:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise POKEDEX_FILE.over_limit(f"{MAX_UNPACKED_BYTES // MIB} MiB, once unpacked,")
        if archive.testzip():  # A part that is larger than it claims fails its checksum.
            raise FileRefused(_UNREADABLE)
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
            raise FileRefused(_ENCRYPTED)


def _read(data: bytes, wanted: str | None) -> Sheet:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    names = tuple(sheet.name for sheet in sheets)
    if wanted is not None:
        sheet = book.get_sheet_by_name(sheet_called(wanted, names))
    else:
        # A cover sheet, with only a few words on it, is not data.
        tables = (s for s in map(book.get_sheet_by_name, names) if s.width >= 3)
        sheet = next(tables, None) or max(map(book.get_sheet_by_name, names), key=_area)
    return Sheet(bounded(_rows(sheet)), "row", name=sheet.name, names=names)


def _area(sheet: "CalamineSheet") -> int:
    return sheet.width * sheet.height


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    top, left = sheet.start or (0, 0)
    if left + sheet.width > MAX_COLUMNS:
        raise too_many_columns()
    if _area(sheet) > _MAX_CELLS:
        raise FileRefused(_TOO_LARGE)
    table = sheet.to_python()
    # A cell that is merged down several rows belongs to each of them.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            rows = table[first - top : last - top + 1]
            for row in rows[1:]:
                row[column - left] = rows[0][column - left]
    for number, values in enumerate(table, top + 1):
        if values.count("") < len(values):
            yield Row(number, [""] * left + list(map(_text, values)))


def _text(value: object) -> str:
    """A workbook holds 25 as 25.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
