"""Backup and restore, between any two databases of either kind."""

import glob
import os
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import Connection, Table, exc, insert, text

from kaijudex.admin import schema
from kaijudex.admin.schema import State
from kaijudex.errors import Refusal, already_exists
from kaijudex.formats.backup_file import BackupReader, BackupWriter, TableHead, damaged
from kaijudex_db import snapshot
from kaijudex_db.database import Database

OnRows = Callable[[int], None]
"""Told how many more rows are done."""

_PARSERS: dict[type, Callable[[str], object]] = {
    datetime: datetime.fromisoformat,
    bytes: BackupReader.binary,
}


def back_up(database: Database, output: BinaryIO, on_rows: OnRows) -> None:
    """Write one consistent snapshot, without stopping the bot."""
    with database.reading() as db:
        _write(db, output, on_rows)


def back_up_to_file(database: Database, path: Path, on_rows: OnRows) -> None:
    with database.reading() as db:
        _write_file(db, path, on_rows)


def safety_copy_name(folder: Path, occasion: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"before-{occasion}-{schema.timestamp()}.kjbackup"


def restore(
    database: Database, file: BinaryIO, on_rows: OnRows, *, replace_after_backup_to: Path | None
) -> Path | None:
    """Load a backup and migrate it to this release, all or nothing.

    Returns the backup that was made of the data replaced, if there was any.
    """
    revision = BackupReader(file).verify()
    if revision not in schema.revisions():
        raise Refusal(f"That backup is of a newer schema, {revision}. Upgrade Kaijudex first.")
    file.seek(0)
    with schema.migrating(database, schema.STAY) as db:
        safety_copy = _protect_what_is_there(db, replace_after_backup_to, on_rows)
        snapshot.drop_everything(db)
        schema.run_migrations(db, revision)
        try:
            _load(db, BackupReader(file), on_rows)
        except (exc.IntegrityError, exc.DataError, KeyError, TypeError, ValueError):
            raise damaged("its rows do not fit its schema") from None
        schema.run_migrations(db, schema.latest())
    return safety_copy


def _protect_what_is_there(db: Connection, folder: Path | None, on_rows: OnRows) -> Path | None:
    if schema.status_of(db).state is State.EMPTY:
        return None
    snapshot.stop_writers(db)
    if db.scalar(text("SELECT id FROM servers LIMIT 1")) is None:
        return None
    if folder is None:
        raise Refusal(
            "The database already holds servers' data. To back that up and then replace it, "
            "add --replace."
        )
    path = safety_copy_name(folder, "restore")
    _write_file(db, path, on_rows)
    return path


def _write_file(db: Connection, path: Path, on_rows: OnRows) -> None:
    """The file appears under its name only once it is whole and on disk."""
    if path.exists():
        raise already_exists(path)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        for left_by_a_kill in path.parent.glob(f"{glob.escape(path.name)}.[0-9]*.partial"):
            left_by_a_kill.unlink()
        partial.touch(mode=0o600)
        with partial.open("wb") as output:
            _write(db, output, on_rows)
            output.flush()
            os.fsync(output.fileno())
        partial.replace(path)
    except OSError as error:
        error.filename = path
        raise
    finally:
        partial.unlink(missing_ok=True)


def _write(db: Connection, output: BinaryIO, on_rows: OnRows) -> None:
    status = schema.status_of(db)
    status.require_known()
    if status.revision is None:
        raise Refusal("The database has no tables, so nothing to back up. Check DATABASE_URL.")
    with BackupWriter(output, status.revision) as writer:
        for table in snapshot.tables(db):
            head = TableHead(table.name, table.columns.keys(), snapshot.last_id(db, table))
            writer.start_table(head)
            for row in snapshot.rows(db, table):
                writer.add_row(row)
                on_rows(1)
        writer.finish()


def _load(db: Connection, reader: BackupReader, on_rows: OnRows) -> None:
    tables = {table.name: table for table in snapshot.tables(db)}
    for head, batches in groupby(reader.batches(), key=lambda batch: batch[0]):
        table = tables.pop(head.name)
        for _, rows in batches:
            if rows:
                db.execute(insert(table), list(_as_columns(table, head.columns, rows)))
                on_rows(len(rows))
        if head.last_id:
            snapshot.continue_ids_after(db, table, head.last_id)
    if tables:
        raise damaged(f"it lacks the table {next(iter(tables))}")


def _as_columns(table: Table, names: list[str], rows: list[list[Any]]) -> Iterator[dict[str, Any]]:
    to_parse = {
        name: parse for name in names if (parse := _PARSERS.get(table.c[name].type.python_type))
    }
    for row in rows:
        values = dict(zip(names, row, strict=True))
        for name, parse in to_parse.items():
            values[name] = values[name] and parse(values[name])
        yield values
