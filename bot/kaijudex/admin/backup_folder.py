"""A folder of dated backups, which the bot adds to each day and keeps short."""

import re
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from kaijudex.admin import backups, schema
from kaijudex.errors import Refusal
from kaijudex.settings import Settings
from kaijudex_db.database import Database

_PARTIAL = re.compile(r"\.\d+\.partial$")


class BackupFolder:
    """It touches only files with this database's name and a time, which are those that it made."""

    def __init__(self, path: Path, database: Database) -> None:
        self.path = path
        self._database = database
        name = database.file.stem if database.file else database.url.database
        self._name = re.sub(r"[^\w-]", "_", name or "kaijudex")
        self._failure = path / f"{self._name}-failed.txt"

    def add(self, now: datetime, keep: int | None, on_rows: backups.OnRows) -> Path:
        """Older backups go only once the new one is whole and on disk."""
        from filelock import FileLock

        new = self.path / f"{self._name}-{now:{schema.TIMESTAMP}}.kjbackup"
        with FileLock(self.path / ".lock"):  # So any partial file is one that a kill left.
            for file in self.path.iterdir():
                if _PARTIAL.search(file.name) and self._made_at(_PARTIAL.sub("", file.name)):
                    file.unlink()
            older = self._backups()
            backups.back_up_to_file(self._database, new, on_rows)
            self._failure.unlink(missing_ok=True)
            for made_at in sorted(older, reverse=True)[keep - 1 :] if keep else []:
                older[made_at].unlink()
        return new

    def newest(self) -> datetime | None:
        return max(self._backups(), default=None)

    def has_one_from(self, day: datetime) -> bool:
        return any(made_at.date() == day.date() for made_at in self._backups())

    def record_failure(self, now: datetime, cause: str) -> None:
        """For `doctor` and the metrics. If this fails too, `problem` finds that out by itself."""
        with suppress(OSError):
            self._failure.write_text(f"The backup of {now:%Y-%m-%d} failed. {cause}", "utf-8")

    def problem(self) -> str | None:
        try:
            nearest = next(path for path in (self.path, *self.path.parents) if path.exists())
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
                probe.write(b"?")
            return self._failure.read_text("utf-8") if self._failure.exists() else None
        except OSError as error:
            return _cannot_write(self.path, error)

    def _backups(self) -> dict[datetime, Path]:
        files = self.path.glob("*.kjbackup")
        return {made_at: file for file in files if (made_at := self._made_at(file.name))}

    def _made_at(self, name: str) -> datetime | None:
        with suppress(ValueError):
            pattern = f"{self._name}-{schema.TIMESTAMP}.kjbackup"
            return datetime.strptime(name, pattern).replace(tzinfo=UTC)
        return None


def daily_folder(settings: Settings, database: Database) -> BackupFolder | None:
    path = settings.daily_backup_dir(database.file)
    return BackupFolder(path, database) if path else None


def back_up_daily(settings: Settings, now: datetime) -> Path | None:
    """It opens the database itself, so that it can run in a process of its own."""
    with schema.connect(settings) as database:
        if (folder := daily_folder(settings, database)) is None:
            return None
        try:
            folder.path.mkdir(parents=True, exist_ok=True)
            return folder.add(now, settings.backups_kept, lambda _: None)
        except OSError as error:
            raise Refusal(_cannot_write(folder.path, error)) from None


def _cannot_write(folder: Path, error: OSError) -> str:
    return (
        f"Cannot write to {folder}: {error.strerror}. "
        "Make room there, or set KAIJUDEX_BACKUP_DIR to another folder."
    )
