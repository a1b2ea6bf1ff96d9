"""Backup and restore, between any two databases of either kind."""

import glob
import os
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, exc, text

from kaijudex.admin import schema
from kaijudex.errors import FileRefused, Refusal, already_exists
from kaijudex.formats.backup_file import BackupReader, BackupWriter, TableHead, damaged, parsed
from kaijudex.storage.connection import DATABASE_ERRORS, cause_of
from kaijudex_db import snapshot
from kaijudex_db.database import Database

OnRows = Callable[[int], None]
"""Told how many more rows are done."""


def back_up(database: Database, output: BinaryIO, on_rows: OnRows) -> None:
    """Write one consistent snapshot, without stopping the bot."""
    with database.reading() as db:
        _write(db, output, on_rows)


def back_up_to_file(database: Database, path: Path, on_rows: OnRows) -> None:
    """Write a snapshot to a new file, which appears only once it has passed a trial restore."""
    with database.reading() as db:
        _write_file(db, path, on_rows)


def back_up_before_upgrade(database: Database, folder: Path, on_rows: OnRows) -> Path:
    with database.reading() as db:
        return _write_safety_copy(db, folder, "upgrade", on_rows)


def restore(
    database: Database,
    file: BinaryIO,
    on_rows: OnRows,
    *,
    replace_after_backup_to: Path | None,
    upgrade: bool = True,
) -> Path | None:
    """Load a backup, all or nothing. Returns the backup made of the data replaced, if any."""
    revision = BackupReader(file).verify()
    if revision not in schema.revisions():
        raise Refusal(f"That backup is of a newer schema, {revision}. Upgrade Kaijudex first.")
    with schema.migrating(database, schema.STAY) as db:
        safety_copy = _protect_what_is_there(db, replace_after_backup_to, on_rows)
        snapshot.drop_everything(db)
        _load(db, file, on_rows)
        if upgrade:
            schema.run_migrations(db, schema.latest())
    return safety_copy


def _protect_what_is_there(db: Connection, folder: Path | None, on_rows: OnRows) -> Path | None:
    """Back up any servers' data into the folder. Without a folder, refuse to replace it."""
    if schema.status_of(db).revision is None:
        return None
    snapshot.stop_writers(db)
    if db.scalar(text("SELECT id FROM servers LIMIT 1")) is None:
        return None
    if folder is None:
        raise Refusal(
            "The database already holds servers' data. To back that up and then replace it, "
            "add --replace."
        )
    return _write_safety_copy(db, folder, "restore", on_rows)


def _write_safety_copy(db: Connection, folder: Path, occasion: str, on_rows: OnRows) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"before-{occasion}-{snapshot.database_id(db)}-{schema.timestamp()}.kjbackup"
    _write_file(db, path, on_rows)
    return path


def _write_file(db: Connection, path: Path, on_rows: OnRows) -> None:
    if path.exists():
        raise already_exists(path)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        for left_by_a_kill in path.parent.glob(f"{glob.escape(path.name)}.[0-9]*.partial"):
            left_by_a_kill.unlink()
        partial.touch(mode=0o600)
        with partial.open("r+b") as file:
            _write(db, file, on_rows)
            file.flush()
            os.fsync(file.fileno())
            _try_restoring(file)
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
    if fault := snapshot.damage(db):
        raise Refusal(
            f"The database is damaged ({fault}), so no backup was made. Stop the bot, move the "
            "file and any -wal and -shm beside it away, and run: kaijudex db restore BACKUP"
        )
    with BackupWriter(output, status.revision) as writer:
        for table in snapshot.tables(db):
            head = TableHead(table.name, table.columns.keys(), snapshot.last_id(db, table))
            writer.start_table(head)
            for row in snapshot.rows(db, table):
                writer.add_row(row)
                on_rows(1)
        writer.finish()


def _try_restoring(file: BinaryIO) -> None:
    """Refuse a new backup unless it restores into a scratch database."""
    try:
        with snapshot.scratch_database() as db:
            _load(db, file, lambda _: None)
            fault = snapshot.damage(db)
    except FileRefused:
        fault = "its tables or rows do not fit the migrations"
    except DATABASE_ERRORS as error:
        fault = cause_of(error)
    if fault:
        raise Refusal(
            f"The new backup failed a trial restore ({fault}), so it was not kept. Check that "
            "TMPDIR has room for the database, and that only migrations have changed its tables."
        )


def _load(db: Connection, file: BinaryIO, on_rows: OnRows) -> None:
    """Make the tables of the backup's revision in an empty database, and fill them."""
    reader = BackupReader(file)
    schema.run_migrations(db, reader.revision)
    tables = {table.name: table for table in snapshot.tables(db)}
    try:
        for head, batches in groupby(reader.batches(), key=lambda batch: batch[0]):
            table = tables.pop(head.name)
            types = {name: table.c[name].type.python_type for name in head.columns}
            db.execute(table.delete())  # A migration may have added rows.
            for _, rows in batches:
                if rows:
                    db.execute(table.insert(), parsed(rows, types))
                    on_rows(len(rows))
            if head.last_id:
                snapshot.continue_ids_after(db, table, head.last_id)
    except (exc.IntegrityError, exc.DataError, KeyError, TypeError, ValueError):
        raise damaged("its rows do not fit its schema") from None
    if tables:
        raise damaged(f"it lacks the table {next(iter(tables))}")
