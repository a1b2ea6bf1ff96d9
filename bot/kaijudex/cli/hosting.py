"""The host's commands: `run`, `service`, `demo` and `doctor`, and `db` for any revision."""

import getpass
import logging
import os
import re
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import BinaryIO, TypeVar

import click

from kaijudex.admin import backups, schema
from kaijudex.admin.backups import BackupFolder, daily_folder
from kaijudex.admin.schema import State
from kaijudex.cli.terminal import FILE, STANDARD_STREAM, Output, json_option, note, progress
from kaijudex.errors import Refusal
from kaijudex.settings import VARIABLES, Settings, unknown_variables


@click.command()
@click.option(
    "--pause-on-failure",
    type=click.IntRange(0),
    default=0,
    metavar="SECONDS",
    help="Wait before a failed exit, to slow a restart loop.",
)
def run(pause_on_failure: int) -> None:
    """Start the bot on Discord. Ctrl-C or SIGTERM finishes the commands in flight, then stops."""
    from kaijudex.discord_ui.runtime import process

    try:
        process.run(Settings.load())
    except Exception as error:
        if not pause_on_failure:
            raise
        cause = str(error) if isinstance(error, Refusal) else traceback.format_exc()
        note(cause, f"Exiting in {pause_on_failure} seconds.")
        time.sleep(pause_on_failure)
        sys.exit(1)


@click.command()
@click.option("--browser", is_flag=True, help="Click through it yourself.")
def demo(browser: bool) -> None:
    """Watch the real bot on a simulated Discord. It needs no token, and keeps nothing."""
    try:
        from kaijudex.cli.demo import run_demo
    except ModuleNotFoundError:
        raise Refusal(
            'The demo needs simcord. In the checkout, run: pip install ".[demo]"'
        ) from None
    run_demo(in_browser=browser)


_SECRETS_FILE = "/etc/kaijudex.env"
# Variables that the bot's libraries read, and that .env cannot set.
_NEEDED = re.compile(r"XDG_DATA_HOME|SSL_CERT_(FILE|DIR)|(?i:(https|all|no)_proxy)|PG[A-Z]+")
_HARMLESS_TO_POSTGRES = re.compile(
    r"PG(HOST|PORT|USER|DATABASE|PASSFILE|SERVICE(FILE)?|SSL(MODE|ROOTCERT|CERT|KEY))"
)

_UNIT = """\
[Unit]
Description=Kaijudex
Wants=network-online.target
After=network-online.target postgresql.service

[Service]
User={user}
# Settings, and the token, are read from .env in this folder.
WorkingDirectory={folder}
ExecStart={python} -m kaijudex run
{environment}# For a proxy or a PGPASSWORD that this file should not hold. It need not exist.
EnvironmentFile=-{secrets}
Restart=always
# Discord resets the token of a bot that logs in 1,000 times in a day.
RestartSec=120
# The bot finishes its commands and ends its own child processes.
KillMode=mixed
TimeoutStopSec=60
# If a child process is killed for its memory, the bot refuses that one file and carries on.
OOMPolicy=continue

[Install]
WantedBy=multi-user.target"""


@click.command()
def service() -> None:
    """Print a systemd unit that keeps the bot running from this folder. It holds no secret."""
    if sys.platform != "linux":
        raise Refusal("systemd runs only on Linux. Elsewhere, Docker Compose restarts the bot.")
    needed = {name: text for name, text in os.environ.items() if text and _NEEDED.fullmatch(name)}
    secrets = sorted(name for name, text in needed.items() if _may_be_secret(name, text))
    environment = "".join(
        f"Environment={_quoted(f'{name}={text}')}\n"
        for name, text in sorted(needed.items())
        if name not in secrets
    )
    user, folder = getpass.getuser(), str(Path.cwd()).replace("%", "%%")
    print(
        _UNIT.format(
            user=user,
            folder=folder,
            python=_quoted(sys.executable),
            environment=environment,
            secrets=_SECRETS_FILE,
        )
    )
    if user == "root":
        note("The bot would run as root. Run this as an ordinary user, with sudo only on tee.")
    if secrets:
        note(
            f"The unit leaves out {', '.join(secrets)}, which may hold a password. "
            f"Put NAME=value lines in {_SECRETS_FILE}, readable only by root."
        )
    if not Path(".env").exists():
        note("This folder has no .env. Make one with DISCORD_TOKEN, or run this where yours is.")
    if names := [name for name in VARIABLES if os.environ.get(name)]:
        note(f"The service will not see your shell's {', '.join(names)}. Put them in .env.")


def _may_be_secret(name: str, text: str) -> bool:
    if name.startswith("PG"):
        return not _HARMLESS_TO_POSTGRES.fullmatch(name)
    return name.lower().endswith("_proxy") and "@" in text


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped}"'


T = TypeVar("T")
_Checks = dict[str, tuple[bool, str]]
"""For each name, whether all is well, and the details."""


@click.command()
@click.option("--online", is_flag=True, help="Also ask Discord about the bot. Nothing changes.")
@json_option
def doctor(online: bool) -> None:
    """Check the settings, token, database, backups and font. Only --online contacts Discord."""
    settings = Settings.load()
    checks = _check(
        settings, settings=_settings, token=_token, database=_database, backups=_backups, font=_font
    )
    if online and checks["token"][0]:
        checks |= _check_online(settings.discord_token)
    is_well = all(is_ok for is_ok, _ in checks.values())
    data = {name: {"ok": is_ok, "detail": detail} for name, (is_ok, detail) in checks.items()}
    lines = [f"{'ok ' if ok else 'FIX'}  {name}: {text}" for name, (ok, text) in checks.items()]
    Output({"ok": is_well, "checks": data}, lines).show()
    sys.exit(0 if is_well else 1)


def _check(subject: T, /, **examinations: Callable[[T], str]) -> _Checks:
    """Runs each examination, which gives its findings or refuses with what to put right."""
    checks = {}
    for name, examine in examinations.items():
        try:
            checks[name] = True, examine(subject)
        except Refusal as problem:
            checks[name] = False, str(problem)
    return checks


def _check_online(token: str) -> _Checks:
    from kaijudex.discord_ui.runtime import checkup

    try:
        facts = checkup.ask_discord(token)
    except Refusal as problem:
        return {"discord": (False, str(problem))}
    return _check(
        facts,
        discord=checkup.login,
        public=checkup.public_bot,
        commands=checkup.commands,
        servers=checkup.servers,
        permissions=checkup.permissions,
    )


def _settings(_: Settings) -> str:
    if Path(".env.txt").exists() and not Path(".env").exists():
        raise Refusal("The file .env.txt is not read. Rename it to .env.")
    if problems := [
        f"{name} is not a setting. Remove it, or rename it to {nearest}."
        for name in unknown_variables()
        for nearest in get_close_matches(name, VARIABLES, n=1, cutoff=0)
    ]:
        raise Refusal(" ".join(problems))
    return "All are valid."


def _token(settings: Settings) -> str:
    from kaijudex.discord_ui.runtime import network

    network.check_token(settings.discord_token)
    link = network.invite_link(network.application_id_in(settings.discord_token))
    return f"It is well formed. Invite the bot: {link}"


def _database(settings: Settings) -> str:
    with schema.connect(settings) as database:
        status = schema.status(database)
        status.require(State.EMPTY, State.CURRENT)
        schema.check_writable(database)
        return f"{database}. {status}"


def _backups(settings: Settings) -> str:
    with schema.connect(settings) as database:
        if (folder := daily_folder(settings, database)) is None:
            return "The daily backup is off, since KAIJUDEX_BACKUPS_KEPT is 0."
        problems = [folder.problem(datetime.now(UTC)), folder.of_a_lost_database()]
    if any(problems):
        raise Refusal(" ".join(filter(None, problems)))
    if newest := folder.newest():
        return f"The newest in {folder.path} is from {newest:%Y-%m-%d %H:%M} UTC."
    return f"The bot will make one each day in {folder.path}."


def _font(settings: Settings) -> str:
    from kaijudex.pictures.canvas import find_font, system_font

    named = settings.font and find_font(settings.font)
    if settings.font and not named:
        raise Refusal("KAIJUDEX_FONT is not a readable font. Name a .ttf, .otf or .ttc file.")
    if files := " and ".join(filter(None, [named, system_font()])):
        return f"Letters that the bundled font lacks are drawn with {files}."
    return (
        "Pictures leave out or number words in Japanese, Chinese and Korean. To draw them, install "
        "Noto Sans CJK (on Debian: apt install fonts-noto-cjk), or name a font in KAIJUDEX_FONT."
    )


db_group = click.Group("db", help="Upgrade, back up and restore the database.")


@db_group.command()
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


@db_group.command()
@json_option
def status() -> None:
    """Say which database is in use, and where its schema stands."""
    with schema.connect(Settings.load()) as database:
        found = schema.status(database)
    data = {"database": str(database), **vars(found), "latest": schema.latest()}
    Output(data, [f"Database: {database}", str(found)]).show()


@db_group.command()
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


@db_group.command()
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
