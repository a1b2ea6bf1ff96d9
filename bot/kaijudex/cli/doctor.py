"""`doctor`: what is wrong with an installation, and how to put it right."""

import sys
from collections.abc import Callable
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

import click

from kaijudex.admin import schema
from kaijudex.admin.backup_folder import daily_folder
from kaijudex.admin.schema import State
from kaijudex.cli.session import chosen, json_option
from kaijudex.cli.terminal import Output
from kaijudex.errors import Refusal
from kaijudex.settings import VARIABLES, Settings, unknown_variables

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
    Output({"ok": is_well, "checks": data}, lines).show(as_json=chosen("json"))
    sys.exit(0 if is_well else 1)


def _check(subject: T, /, **examinations: Callable[[T], str]) -> _Checks:
    """An examination gives its findings, or raises a refusal that says what to put right."""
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
            return "The daily backup is off. See KAIJUDEX_BACKUP_DIR and KAIJUDEX_BACKUPS_KEPT."
        problems = [folder.problem(datetime.now(UTC)), folder.of_a_lost_database()]
    if any(problems):
        raise Refusal(" ".join(filter(None, problems)))
    if newest := folder.newest():
        return f"The newest in {folder.path} is from {newest:%Y-%m-%d %H:%M} UTC."
    return f"The bot will make one each day in {folder.path}."


def _font(settings: Settings) -> str:
    from kaijudex.pictures.fonts import find_font, system_font

    named = settings.font and find_font(settings.font)
    if settings.font and not named:
        raise Refusal("KAIJUDEX_FONT is not a readable font. Name a .ttf, .otf or .ttc file.")
    if files := " and ".join(filter(None, [named, system_font()])):
        return f"Letters that the bundled font lacks are drawn with {files}."
    return (
        "Pictures leave out or number words in Japanese, Chinese and Korean. To draw them, install "
        "Noto Sans CJK (on Debian: apt install fonts-noto-cjk), or name a font in KAIJUDEX_FONT."
    )
