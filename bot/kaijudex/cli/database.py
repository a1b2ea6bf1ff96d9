"""`db`: upgrade, backup and restore, for a database of any revision."""

import logging
import shutil
import sys
import tempfile
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import click

from kaijudex.admin import backups, schema
from kaijudex.admin.backups import BackupFolder
from kaijudex.admin.schema import State
from kaijudex.cli.terminal import FILE, STANDARD_STREAM, Output, json_option, note, progress
from kaijudex.errors import Refusal
from kaijudex.settings import Settings

group = click.Group("db", help="Upgrade, back up and restore the database.")


@group.command()
@click.option("--backup-dir", type=FILE, help="If a migration is pending, back up to here first.")
def upgrade(backup_dir: Path | None) -> None:
    """Bring the schema up to date, all or nothing. A SQLite file is copied first."""
    with schema.connect(Settings.load()) as database:
        if backup_dir and schema.status(database).state is State.BEHIND:
            with progress("Backing up rows") as advance, database.reading() as db:
                path = backups.write_safety_copy(db, backup_dir, "upgrade", advance)
            note(f"Backed up to {path}")
        logging.basicConfig(format="%(message)s")
        schema.log_migrations()
        schema.upgrade(database)
        print(schema.status(database))


@group.command()
@json_option
def status() -> None:
    """Say which database is in use, and where its schema stands."""
    with schema.connect(Settings.load()) as database:
        found = schema.status(database)
    data = {"database": str(database), **vars(found), "latest": schema.latest()}
    Output(data, [f"Database: {database}", str(found)]).show()


@group.command()
@click.argument("file", type=FILE)
@click.option("--keep", type=click.IntRange(1), metavar="N", help="In a folder, keep the newest N.")
def backup(file: Path, keep: int | None) -> None:
    """Write a snapshot to a new FILE, into a folder, or to standard output with -."""
    if keep and not file.is_dir():
        raise Refusal(f"--keep needs an existing folder, and {file} is none. Make it first.")
    with schema.connect(Settings.load()) as database, progress("Backing up rows") as advance:
        if file != STANDARD_STREAM and file.is_dir():
            file = BackupFolder(file, database, "manual").add(datetime.now(UTC), keep, advance)
        else:
            with database.reading() as db:
                if file == STANDARD_STREAM:
                    backups.back_up(db, sys.stdout.buffer, advance)
                    return
                backups.back_up_to_file(db, file, advance)
    print(f"Backed up {database} to {file}")


@group.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Replace servers' data, after backing it up.")
@click.option("--backup-dir", type=FILE, help="Where --replace backs up to. Default: beside FILE.")
@click.option("--no-upgrade", is_flag=True, help="Keep its schema, to go back to its release.")
def restore(file: Path, replace: bool, backup_dir: Path | None, no_upgrade: bool) -> None:
    """Load a backup of either kind of database, all or nothing. Stop the bot first."""
    folder = (backup_dir or file.parent) if replace else None
    with ExitStack() as stack:
        source = _rereadable(file, stack)
        database = stack.enter_context(schema.connect(Settings.load()))
        advance = stack.enter_context(progress("Copying rows"))
        replaced = backups.restore(
            database, source, advance, replace_after_backup_to=folder, upgrade=not no_upgrade
        )
    if replaced:
        note(f"What was there is backed up in {replaced}")
    print(f"Restored into {database}")


def _rereadable(file: Path, stack: ExitStack) -> BinaryIO:
    """Opens the backup, or a copy of it if it is a pipe, since it is read twice."""
    source = sys.stdin.buffer if file == STANDARD_STREAM else stack.enter_context(file.open("rb"))
    if source.seekable():
        return source
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(source, copy)
    return copy
