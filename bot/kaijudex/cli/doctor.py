"""`doctor`: what is wrong with an installation, and how to put it right."""

import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import click

from kaijudex.admin import schema
from kaijudex.admin.schema import State
from kaijudex.cli.session import chosen, json_option
from kaijudex.cli.terminal import Result
from kaijudex.errors import Refusal
from kaijudex.settings import VARIABLES, Settings, unknown_variables


@click.command()
@json_option
def doctor() -> None:
    """Check the settings, token and database. It does not contact Discord."""
    settings = Settings.load()
    checks = {
        "settings": _check(_settings, settings),
        "token": _check(_token, settings),
        "database": _check(_database, settings),
    }
    is_well = all(is_ok for is_ok, _ in checks.values())
    data = {name: {"ok": is_ok, "detail": detail} for name, (is_ok, detail) in checks.items()}
    lines = [f"{'ok ' if ok else 'FIX'}  {name}: {text}" for name, (ok, text) in checks.items()]
    Result({"ok": is_well, "checks": data}, lines).show(as_json=chosen("json"))
    sys.exit(0 if is_well else 1)


def _check(examine: Callable[[Settings], str], settings: Settings) -> tuple[bool, str]:
    try:
        return True, examine(settings)
    except Refusal as problem:
        return False, str(problem)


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
    from kaijudex.discord_ui.runtime import process

    process.check_token(settings.discord_token)
    link = process.invite_link(process.application_id_in(settings.discord_token))
    return f"It is well formed. Invite the bot: {link}"


def _database(settings: Settings) -> str:
    with schema.connect(settings) as database:
        status = schema.status(database)
        status.require(State.EMPTY, State.CURRENT)
        schema.check_writable(database)
        return f"{database}. {status}"
