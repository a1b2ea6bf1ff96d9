"""Backup and restore between databases of either kind, and folders of dated backups."""

import glob
import logging
import os
import re
import shlex
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from sqlalchemy import Connection, exc, inspect, text

from kaijudex.admin import schema
from kaijudex.errors import FileRefused, Refusal, already_exists
from kaijudex.formats import backup_file
from kaijudex.formats.backup_file import BackupReader, OnRows, TableHead
from kaijudex.settings import Settings
from kaijudex.storage.connection import DATABASE_ERRORS, cause_of
from kaijudex_db import snapshot
from kaijudex_db.database import Database
from kaijudex_db.models import Base

log = logging.getLogger(__name__)

_UPGRADE_COPIES_STAY = timedelta(days=7)
_OVERDUE_AFTER = timedelta(days=2)
_ID = r"(?P<database_id>[0-9a-f]+)"
_TIME = r"(?P<time>\d{8}T\d{6}\.\d{6}Z)"


def back_up(db: Connection, output: BinaryIO, on_rows: OnRows) -> None:
    """Writes what the transaction sees of the tables that the migrations made."""
    status = schema.status_of(db)
    status.require_known()
    if status.revision is None:
        raise Refusal("The database has no tables, so nothing to back up. Check DATABASE_URL.")
    if fault := snapshot.damage(db):
        raise Refusal(
            f"The database is damaged ({fault}), so no backup was made. Stop the bot, move the "
            "file and any -wal and -shm beside it away, and run: kaijudex db restore BACKUP"
        )
    if foreign := _foreign_tables(db):
        log.warning("The backup leaves out %s, which no migration made.", ", ".join(foreign))
    tables = (
        (TableHead(t.name, t.columns.keys(), snapshot.last_id(db, t)), snapshot.rows(db, t))
        for t in snapshot.tables(db, but=foreign)
    )
    backup_file.write_backup(output, status.revision, tables, on_rows)


def _foreign_tables(db: Connection) -> list[str]:
    """Names the tables that no migration made, such as a replication tool's."""
    names = set(inspect(db).get_table_names()) - {*Base.metadata.tables, "alembic_version"}
    if names and (revision := schema.status_of(db).revision):
        with snapshot.scratch_database() as scratch:  # Not every migration's table has a model.
            schema.run_migrations(scratch, revision)
            names -= set(inspect(scratch).get_table_names())
    return sorted(names)


def restore(
    database: Database,
    file: BinaryIO,
    on_rows: OnRows,
    *,
    replace_after_backup_to: Path | None,
    upgrade: bool = True,
) -> Path | None:
    """Loads a backup, all or nothing. Returns the backup made of the data replaced, if any."""
    revision = BackupReader(file).verify()
    if revision not in schema.revisions():
        raise Refusal(f"That backup is of a newer schema, {revision}. Upgrade Kaijudex first.")
    with schema.migrating(database, schema.STAY) as db:
        safety_copy = _protect_what_is_there(db, replace_after_backup_to, on_rows)
        try:
            snapshot.drop_tables(db, but=_foreign_tables(db))
        except exc.InternalError as error:  # Someone's own table or view refers to ours.
            raise Refusal(
                f"Nothing was changed: {cause_of(error)}. Drop those, or use an empty database."
            ) from None
        if skipped := _load(db, file, on_rows):
            log.warning("Left out %s, which no migration makes.", ", ".join(skipped))
        if upgrade:
            schema.run_migrations(db, schema.latest())
    return safety_copy


def _protect_what_is_there(db: Connection, folder: Path | None, on_rows: OnRows) -> Path | None:
    """Backs up any servers' data into the folder. Without a folder, refuses to replace it."""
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
    return write_safety_copy(db, folder, "restore", on_rows)


def write_safety_copy(db: Connection, folder: Path, occasion: str, on_rows: OnRows) -> Path:
    """Backs up into the folder before an upgrade or a restore, and returns the file."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"before-{occasion}-{snapshot.database_id(db)}-{schema.timestamp()}.kjbackup"
    back_up_to_file(db, path, on_rows)
    return path


def back_up_to_file(db: Connection, path: Path, on_rows: OnRows) -> None:
    """Backs up to a new file, which appears only once it has passed a trial restore."""
    if path.exists():
        raise already_exists(path)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        for left_by_a_kill in path.parent.glob(f"{glob.escape(path.name)}.[0-9]*.partial"):
            left_by_a_kill.unlink()
        partial.touch(mode=0o600)
        with partial.open("r+b") as file:
            back_up(db, file, on_rows)
            file.flush()
            os.fsync(file.fileno())
            _try_restoring(file)
        partial.replace(path)
    except OSError as error:
        error.filename = path
        raise
    finally:
        partial.unlink(missing_ok=True)


def _try_restoring(file: BinaryIO) -> None:
    """Refuses a new backup unless it restores into a scratch database."""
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


def _load(db: Connection, file: BinaryIO, on_rows: OnRows) -> list[str]:
    """Makes and fills the backup's tables. Returns those tables and columns that it skipped."""
    reader, foreign = BackupReader(file), inspect(db).get_table_names()
    schema.run_migrations(db, reader.revision)
    tables = {table.name: table for table in snapshot.tables(db, but=foreign)}
    skipped = []
    try:
        for head, batches in groupby(reader.batches(), key=lambda batch: batch[0]):
            if (table := tables.pop(head.name, None)) is None:
                skipped.append(head.name)
                continue
            types = {column.name: column.type.python_type for column in table.columns}
            skipped += [f"{head.name}.{name}" for name in head.columns if name not in types]
            db.execute(table.delete())  # A migration may have added rows.
            for _, rows in batches:
                if rows:
                    db.execute(table.insert(), backup_file.parsed(rows, head.columns, types))
                    on_rows(len(rows))
            if head.last_id:
                snapshot.continue_ids_after(db, table, head.last_id)
    except (exc.IntegrityError, exc.DataError, KeyError, TypeError, ValueError):
        raise backup_file.damaged("its rows do not fit its schema") from None
    if tables:
        raise backup_file.damaged(f"it lacks the table {next(iter(tables))}")
    return skipped


class _Copy(NamedTuple):
    """A backup, as its name describes it. They sort by number, since a clock can be wrong."""

    number: int
    made_at: datetime
    database_id: str
    path: Path


class BackupFolder:
    """One series of a database's backups in a folder: the bot's, or those made by hand.

    Each is named NAME-SERIES-DATABASE_ID-NUMBER-TIME.kjbackup, or just NAME-TIME.kjbackup if 1.2
    made it. Other files are left alone.
    """

    def __init__(self, path: Path, database: Database, series: Literal["daily", "manual"]) -> None:
        self.path, self._database, self._series = path, database, series
        name = database.file.stem if database.file else database.url.database
        self._name = re.sub(r"[^\w-]", "_", name or "kaijudex")
        self._pattern = rf"{self._name}(-{series}-{_ID}-(?P<number>\d+))?-{_TIME}\.kjbackup"
        self._failure = path / f"{self._name}-failed.txt"

    def add(self, now: datetime, keep: int | None, on_rows: OnRows) -> Path:
        """Makes a backup, unless the day has its daily one, and returns the newest.

        Only once it has proved sound do this database's older backups go.
        """
        from filelock import FileLock

        # Anyone who can enter the folder may lock it, even if root made the lock's file.
        with FileLock(self.path / ".lock", mode=0o666):
            older = _copies(self.path, self._pattern)
            if self._series == "daily" and self.has_one_from(now):
                return older[-1].path
            for left_by_a_kill in _copies(self.path, rf"{self._pattern}\.\d+\.partial"):
                left_by_a_kill.path.unlink()
            id, number = self._database_id(), older[-1].number + 1 if older else 1
            name = f"{self._name}-{self._series}-{id}-{number:04}-{now:{schema.TIMESTAMP}}"
            with self._database.reading() as db:
                back_up_to_file(db, new := self.path / f"{name}.kjbackup", on_rows)
            own = [copy for copy in reversed(older) if copy.database_id == id]
            for copy in own[keep - 1 :] if keep else []:
                copy.path.unlink()
            if self._series == "daily":
                self._failure.unlink(missing_ok=True)
                for copy in self._upgrade_copies():
                    if copy.database_id == id and now - copy.made_at >= _UPGRADE_COPIES_STAY:
                        copy.path.unlink()
        return new

    def newest(self) -> datetime | None:
        """Returns when the latest backup was made."""
        copies = _copies(self.path, self._pattern)
        return copies[-1].made_at if copies else None

    def has_one_from(self, day: datetime) -> bool:
        newest = self.newest()
        return newest is not None and newest.date() == day.date()

    def record_failure(self, now: datetime, cause: str) -> None:
        """Leaves the cause for `problem`, which also notices a folder that cannot take it."""
        with suppress(OSError):
            self._failure.write_text(f"The backup of {now:%Y-%m-%d} failed. {cause}", "utf-8")

    def problem(self, now: datetime) -> str | None:
        """Returns why backups are not being made, if they are not."""
        try:
            nearest = next(path for path in (self.path, *self.path.parents) if path.exists())
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
                probe.write(b"?")
            if self._failure.exists():
                return self._failure.read_text("utf-8")
        except OSError as error:
            return _cannot_write(self.path, error)
        if (newest := self.newest()) and abs(now - newest) > _OVERDUE_AFTER:
            return (
                f"The newest backup in {self.path} is from {newest:%Y-%m-%d}. "
                "Check that the bot is running, and that the clock is right."
            )
        return None

    def of_a_lost_database(self) -> str | None:
        """Names the backups that another database left here, and says how to restore one."""
        if not (copies := _copies(self.path, self._pattern)):
            return None
        id = self._database_id()
        if not (lost := [copy.path for copy in copies if copy.database_id != id]):
            return None
        return (
            f"These backups in {self.path} are of a database that is no longer in use, so they "
            f"are never removed: {', '.join(path.name for path in lost)}. Move them away or, if it "
            f"was lost, stop the bot and run: kaijudex db restore {shlex.quote(str(lost[-1]))} "
            "--replace"
        )

    def _database_id(self) -> str | None:
        with schema.explained_to_the_host(self._database), self._database.reading() as db:
            return schema.status_of(db).revision and snapshot.database_id(db)

    def _upgrade_copies(self) -> list[_Copy]:
        """Returns the copies that upgrades have made in this folder, and beside a SQLite file."""
        copies = _copies(self.path, rf"before-upgrade(-{_ID})?-{_TIME}\.kjbackup(\.\d+\.partial)?")
        if file := self._database.file:
            pattern = rf"{re.escape(file.name)}\.\w+(-{_ID})?-{_TIME}\.bak(\.partial)?"
            copies += _copies(file.parent, pattern)
        return copies


def _copies(folder: Path, pattern: str) -> list[_Copy]:
    """Returns the folder's files whose names match, oldest first."""
    copies = []
    for file in glob.glob("*", root_dir=folder):  # noqa: PTH207 (It ignores any unusable folder.)
        with suppress(ValueError):  # No such date.
            if name := re.fullmatch(pattern, file):
                made_at = datetime.fromisoformat(name["time"])
                number = int(name.groupdict().get("number") or 0)
                id = name["database_id"] or snapshot.UPGRADED_ID
                copies.append(_Copy(number, made_at, id, folder / file))
    return sorted(copies)


def daily_folder(settings: Settings, database: Database) -> BackupFolder | None:
    """Returns the bot's own backups, or None if they are off."""
    path = settings.daily_backup_dir(database.file)
    return BackupFolder(path, database, "daily") if path else None


def back_up_daily(settings: Settings, now: datetime) -> Path | None:
    """Makes the day's backup. It opens the database itself, to run in a process of its own."""
    with schema.connect(settings) as database:
        if (folder := daily_folder(settings, database)) is None:
            return None
        try:
            folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            return folder.add(now, settings.backups_kept, lambda _: None)
        except OSError as error:
            raise Refusal(_cannot_write(folder.path, error)) from None


def _cannot_write(folder: Path, error: OSError) -> str:
    return (
        f"Cannot write to {folder}: {error.strerror}. "
        "Make room there, or set KAIJUDEX_BACKUP_DIR to another folder."
    )
