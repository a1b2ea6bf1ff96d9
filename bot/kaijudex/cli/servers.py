"""`server`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import click

from kaijudex.admin import upkeep
from kaijudex.cli.terminal import Output, Session, SessionGroup, confirm, note, parse_id, yes_option
from kaijudex.errors import Refusal
from kaijudex.formats.limits import MIB
from kaijudex.language import languages
from kaijudex.rules.settings import AUTO, LAST_HOUR, MAX_CATCHES, MAX_SIGHTINGS, Starters
from kaijudex.rules.showing import counted, quoted
from kaijudex.services import settings as server_settings
from kaijudex.wording.settings import why_turned_off, zone_name

_Reader = tuple[Callable[[str], object], str]
"""How to read a setting's value, and what it should be."""


def _language(text: str) -> str:
    known = [AUTO, *languages()]
    return known[[each.lower() for each in known].index(text.lower().replace("_", "-"))]


def _role(text: str) -> int:
    return server_settings.NO_ROLE if text.lower() == "none" else parse_id(text)


_YES_OR_NO: _Reader = (click.BOOL, "true or false")
_SETTINGS: dict[str, _Reader] = {
    "daily": _YES_OR_NO,
    "hour": (int, f"a whole number from 0 to {LAST_HOUR}"),
    "time_zone": (str, "a city, a country or an offset"),
    "catches": (int, f"a whole number from 1 to {MAX_CATCHES}"),
    "starters": (lambda text: Starters(text.lower()), " or ".join(Starters)),
    "quiet": _YES_OR_NO,
    "sightings": (int, f"a whole number from 0 to {MAX_SIGHTINGS}"),
    "language": (_language, f"one of {', '.join([AUTO, *languages()])}"),
    "role": (_role, "a role's id, or none"),
    "home_channel_id": (parse_id, "a channel's id"),
}


group = SessionGroup("server", help="The Discord servers whose data is stored.")


@group.command("list")
def list_servers(session: Session) -> Output:
    """What each server has stored. Direct messages count as a server with the user's id."""
    stored = upkeep.list_servers(session.store)
    lines = [
        f"{server.id}{'' if server.id else ' (local)'}: {counted(server.battles, 'battle')} "
        f"({server.battle_bytes / MIB:.1f} MiB), {counted(server.monsters, 'monster')}, "
        f"{'its own' if server.has_own_pokedex else 'the bundled'} Pokédex"
        + (f"; removed the bot by {at:%Y-%m-%d}" if (at := server.bot_removed_at) else "")
        for server in stored
    ]
    return Output({"servers": list(map(vars, stored))}, lines or ["Nothing is stored yet."])


@group.command()
@click.argument("id", type=parse_id)
@yes_option
def remove(session: Session, id: int, yes: bool) -> Output:
    """Delete all of one server's data."""
    confirm(f"Delete all the data of server {id} for good?", yes=yes)
    upkeep.remove_server(session.store, id)
    return Output({"removed": id}, [f"Deleted all the data of server {id}."])


@group.command()
@click.argument("id", type=parse_id)
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help=f"Change one of: {', '.join(_SETTINGS)}.",
)
def settings(session: Session, id: int, assignments: Sequence[str]) -> Output:
    """Show a server's settings, and change those that you give."""
    session = replace(session, actor=replace(session.actor, server_id=id))
    if assignments:
        changes = server_settings.Changes(**dict(map(_parse, assignments)))
        session.write(server_settings.change, changes)
    current = session.read(server_settings.show).settings
    note(*why_turned_off(current))
    values = {name: getattr(current, name) for name in _SETTINGS}
    shown = values | {"time_zone": zone_name(current.time_zone)}
    lines = [f"{name}: {_as_typed(value)}" for name, value in shown.items()]
    problems = {name: getattr(current, name) for name in ("daily_problem", "sightings_problem")}
    return Output(values | problems, lines)


def _parse(assignment: str) -> tuple[str, Any]:
    typed_name, _, text = assignment.partition("=")
    name = typed_name.strip().lower().replace("-", "_")
    if name not in _SETTINGS:
        raise Refusal(
            f"No setting is called {quoted(typed_name)}. Choose from: {', '.join(_SETTINGS)}."
        )
    read, expected = _SETTINGS[name]
    try:
        if text.strip():
            return name, read(text.strip())
    except (ValueError, click.BadParameter):
        pass
    raise Refusal(f"{name} must be {expected}. Write it as --set {name}=VALUE.")


def _as_typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool | None) else str(value)
