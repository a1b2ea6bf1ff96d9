"""A folder of dated backups: adding one, and choosing which older ones may go."""

import glob
import re
import shlex
import tempfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from kaijudex.admin import backups, schema
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db import snapshot
from kaijudex_db.database import Database

_UPGRADE_COPIES_STAY = timedelta(days=7)
_OVERDUE_AFTER = timedelta(days=2)
_ID = r"(?P<database_id>[0-9a-f]+)"
_TIME = r"(?P<time>\d{8}T\d{6}\.\d{6}Z)"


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

    def add(self, now: datetime, keep: int | None, on_rows: backups.OnRows) -> Path:
        """Make a backup, unless the day has its daily one, and return the newest.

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
            backups.back_up_to_file(self._database, new := self.path / f"{name}.kjbackup", on_rows)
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
        """When the latest backup was made."""
        copies = _copies(self.path, self._pattern)
        return copies[-1].made_at if copies else None

    def has_one_from(self, day: datetime) -> bool:
        newest = self.newest()
        return newest is not None and newest.date() == day.date()

    def record_failure(self, now: datetime, cause: str) -> None:
        """Leave the cause for `problem`, which also notices a folder that cannot take it."""
        with suppress(OSError):
            self._failure.write_text(f"The backup of {now:%Y-%m-%d} failed. {cause}", "utf-8")

    def problem(self, now: datetime) -> str | None:
        """Why backups are not being made, if they are not."""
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
        """Name the backups that another database left here, and say how to restore one."""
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
        """The copies that upgrades have made in this folder, and beside a SQLite file."""
        copies = _copies(self.path, rf"before-upgrade(-{_ID})?-{_TIME}\.kjbackup(\.\d+\.partial)?")
        if file := self._database.file:
            pattern = rf"{re.escape(file.name)}\.\w+(-{_ID})?-{_TIME}\.bak(\.partial)?"
            copies += _copies(file.parent, pattern)
        return copies


def _copies(folder: Path, pattern: str) -> list[_Copy]:
    """The folder's files whose names match, oldest first."""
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
    """The bot's own backups, or None if they are off."""
    path = settings.daily_backup_dir(database.file)
    return BackupFolder(path, database, "daily") if path else None


def back_up_daily(settings: Settings, now: datetime) -> Path | None:
    """Make the day's backup. It opens the database itself, to run in a process of its own."""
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
