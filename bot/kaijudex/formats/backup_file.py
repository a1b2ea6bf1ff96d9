"""The backup format: gzip over JSON lines. docs/hosting.md describes it."""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MIB

OnRows = Callable[[int], None]
"""Told how many more rows are done."""

_FORMAT = "kaijudex-backup"
_VERSION = 1
_MAX_LINE_BYTES = 64 * MIB
_BATCH_BYTES = MIB // 8
_PARSERS: dict[type, Callable[[str], object]] = {
    datetime: datetime.fromisoformat,
    bytes: base64.b64decode,
}


class TableHead(NamedTuple):
    """The line of a backup that opens a table."""

    name: str
    columns: list[str]
    last_id: int | None


def damaged(how: str) -> FileRefused:
    return FileRefused(
        f"That file is damaged or is not a Kaijudex backup: {how}. Nothing was changed. "
        "Try another backup."
    )


def write_backup(
    output: BinaryIO,
    revision: str,
    tables: Iterable[tuple[TableHead, Iterable[Sequence[Any]]]],
    on_rows: OnRows,
) -> None:
    encode, count = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode, 0
    with gzip.GzipFile(filename="", mode="wb", fileobj=output, compresslevel=6, mtime=0) as file:

        def write(value: object) -> None:
            file.write(f"{encode(value)}\n".encode())

        write({"format": _FORMAT, "version": _VERSION, "revision": revision})
        for head, rows in tables:
            write({"table": head.name, "columns": head.columns, "last_id": head.last_id})
            for row in rows:
                write(tuple(row))
                count += 1
                on_rows(1)
        write({"rows": count})


class BackupReader:
    """Reads a backup from its start, and refuses one that is damaged."""

    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        if file.read(6) == b"SQLite":
            raise FileRefused(
                "That is a SQLite database, not a backup. Point DATABASE_URL at it, "
                "or make a backup from it with kaijudex db backup."
            )
        file.seek(0)
        self._gzip = gzip.GzipFile(fileobj=file, mode="rb")
        with _damage_as_refusal():
            header = json.loads(self._gzip.readline(1024))
            if header["format"] != _FORMAT:
                raise damaged("it starts like something else")
            if header["version"] != _VERSION:
                raise FileRefused("That backup is in a newer format. Upgrade Kaijudex first.")
            self.revision = str(header["revision"])

    def verify(self) -> str:
        """Checks the whole file, and returns the revision of its schema."""
        for _ in self.batches():
            pass
        return self.revision

    def batches(self) -> Iterator[tuple[TableHead, list[list[Any]]]]:
        """Returns each table's rows, a few at a time. An empty table gives one empty batch."""
        with _damage_as_refusal():
            count = 0
            marker = json.loads(self._line())
            while "table" in marker:
                head = TableHead(marker["table"], marker["columns"], marker["last_id"])
                rows: list[list[Any]] = []
                size = 0
                while (line := self._line()).startswith(b"["):
                    rows.append(json.loads(line))
                    count += 1
                    size += len(line)
                    if size > _BATCH_BYTES:
                        yield head, rows
                        rows, size = [], 0
                yield head, rows
                marker = json.loads(line)
            if marker["rows"] != count or self._gzip.read(1):
                raise damaged("it has more or fewer rows than it says")

    def _line(self) -> bytes:
        return self._gzip.readline(_MAX_LINE_BYTES)


def parsed(rows: list[Any], columns: list[str], types: dict[str, type]) -> list[dict[str, Any]]:
    """Returns each row by column, with times and bytes turned back from text."""
    if not types.keys() <= set(columns):
        raise damaged("its rows do not fit its schema")
    parsers = {name: _PARSERS[kind] for name, kind in types.items() if kind in _PARSERS}
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    for name, parse in parsers.items():
        for record in records:
            if record[name] is not None:
                record[name] = parse(record[name])
    return records


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime) else str(value)


@contextmanager
def _damage_as_refusal() -> Iterator[None]:
    try:
        yield
    except FileRefused:
        raise
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError):
        raise damaged("it is cut short, altered or of another kind") from None
