"""`db`: these commands work on a database of any revision."""

import logging
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from kaijudex.cli.session import JsonFlag
from kaijudex.cli.terminal import STANDARD_STREAM, Result, group, note, progress
from kaijudex.services import backups, schema
from kaijudex.services.schema import State
from kaijudex.settings import Settings

app = group("Upgrade, back up and restore the database.")


@app.command()
def upgrade(
    backup_dir: Annotated[
        Path | None, typer.Option(help="If a migration is pending, back up to here first.")
    ] = None,
) -> None:
    """Bring the schema up to date, all or nothing. A SQLite file is copied first."""
    logging.basicConfig(format="%(message)s")
    schema.log_migrations()
    with schema.connect(Settings.load()) as database:
        if backup_dir and schema.status(database).state is State.BEHIND:
            path = backups.safety_copy_name(backup_dir, "upgrade")
            with progress("Backing up rows") as advance:
                backups.back_up_to_file(database, path, advance)
            note(f"Backed up to {path}")
        schema.upgrade(database)
        print(schema.status(database))


@app.command()
def status(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Say which database is in use, and where its schema stands."""
    with schema.connect(Settings.load()) as database:
        found = schema.status(database)
    data = {"database": str(database), **vars(found), "latest": schema.LATEST}
    Result(data, [f"Database: {database}", str(found)]).show(as_json=as_json or context.obj.as_json)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or - for standard output.")],
) -> None:
    """Write a consistent snapshot. The bot can keep running."""
    with schema.connect(Settings.load()) as database, progress("Backing up rows") as advance:
        if file == STANDARD_STREAM:
            backups.back_up(database, sys.stdout.buffer, advance)
            return
        backups.back_up_to_file(database, file, advance)
    print(f"Backed up {database} to {file}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace servers' data, after backing it up.")
    ] = False,
    backup_dir: Annotated[
        Path | None, typer.Option(help="Where --replace backs up to. Default: beside the file.")
    ] = None,
) -> None:
    """Load a backup of either kind of database, all or nothing. Stop the bot first."""
    folder = (backup_dir or file.parent) if replace else None
    with ExitStack() as stack:
        source = _rereadable(file, stack)
        database = stack.enter_context(schema.connect(Settings.load()))
        advance = stack.enter_context(progress("Copying rows"))
        replaced = backups.restore(database, source, advance, replace_after_backup_to=folder)
    if replaced:
        note(f"What was there is backed up in {replaced}")
    print(f"Restored into {database}")


def _rereadable(file: Path, stack: ExitStack) -> BinaryIO:
    """A backup is read twice, to check it before anything changes, and a pipe cannot be."""
    source = sys.stdin.buffer if file == STANDARD_STREAM else stack.enter_context(file.open("rb"))
    if source.seekable():
        return source
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(source, copy)
    copy.seek(0)
    return copy
