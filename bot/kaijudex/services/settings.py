"""Showing and changing a server's settings."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules import settings as rules
from kaijudex.services import sightings, time_zones
from kaijudex.services.invasion import posts
from kaijudex.storage import servers
from kaijudex.storage.invasion import is_daily_paused
from kaijudex.storage.store import Store
from kaijudex_db.models import Block, Challenge, Invasion, Server, Trade

NO_ROLE = 0
_FIRST_SIGHTINGS = 2


@dataclass(frozen=True)
class Changes:
    """The settings to change. None leaves one as it is."""

    daily: bool | None = None
    hour: int | None = None
    time_zone: str | None = None
    catches: int | None = None
    starters: rules.Starters | None = None
    quiet: bool | None = None
    home_channel_id: int | None = None
    sightings: int | None = None
    language: str | None = None
    managers_language: str | None = None
    role: int | None = None
    """`NO_ROLE` clears it. So does @everyone, whose id is the server's."""


@dataclass(frozen=True)
class Overview:
    """All that the settings screen shows."""

    settings: rules.ServerSettings
    is_daily_paused: bool
    blocked: list[int]
    are_sightings_paused: bool


class FirstDay(NamedTuple):
    time_zone: str
    has_started: bool
    """False if today has had its daily invasion."""
    next_at: datetime


def show(store: Store, actor: Actor) -> Overview:
    _require_permission(actor)
    with store.reading(actor) as db:
        id = actor.server_id
        return Overview(
            servers.settings_of(db, id),
            is_daily_paused(db, id),
            list(db.scalars(select(Block.user_id).filter_by(server_id=id).order_by(Block.user_id))),
            sightings.is_paused(db, id, actor.now),
        )


def change(store: Store, actor: Actor, changes: Changes) -> None:
    """Makes all of the changes, or none."""
    given = _checked(actor, changes)
    with store.writing_once(actor) as db:
        _save(db, actor, given)


def before_playing_every_day(store: Store, actor: Actor) -> rules.ServerSettings:
    """Returns the settings, or refuses as `play_every_day` would."""
    _require_permission(actor)
    with store.reading(actor) as db:
        return _require_daily_off(db, actor)


def play_every_day(store: Store, actor: Actor, changes: Changes) -> FirstDay:
    """Turns on the daily invasion and sightings, and starts today's invasion whatever the hour."""
    given = _checked(actor, replace(changes, daily=True, sightings=_FIRST_SIGHTINGS))
    with store.writing_once(actor) as db:
        if chosen := _require_daily_off(db, actor).sightings:
            given["sightings"] = chosen
        _save(db, actor, given)
        started = posts.start_early(db, actor.server_id, actor.now, actor.seed)
        return FirstDay(given["time_zone"], *started)


def _require_daily_off(db: Connection, actor: Actor) -> rules.ServerSettings:
    if (settings := servers.settings_of(db, actor.server_id)).daily:
        step = NextStep(lazy("See or change it with {command}."), "manage settings")
        raise Refusal(_("The daily invasion is on already."), step)
    return settings


def _checked(actor: Actor, changes: Changes) -> dict[str, Any]:
    """Checks the changes, and returns the new values by name."""
    _require_permission(actor)
    _require_within("hour", changes.hour, 0, rules.LAST_HOUR)
    _require_within("catches", changes.catches, 1, rules.MAX_CATCHES)
    _require_within("sightings", changes.sightings, 0, rules.MAX_SIGHTINGS)
    given = {name: value for name, value in vars(changes).items() if value is not None}
    if changes.time_zone is not None:
        given["time_zone"] = time_zones.find(changes.time_zone, actor.now)
    if changes.daily is not None:
        given["daily_problem"] = None
    if changes.sightings is not None:
        given["sightings_problem"] = None
    if changes.role in (NO_ROLE, actor.server_id):
        given["role"] = None
    return given


def _save(db: Connection, actor: Actor, given: dict[str, Any]) -> None:
    before = servers.settings_of(db, actor.server_id)
    settings = replace(before, **given)
    if settings.posts_at_home and not settings.home_channel_id:
        raise Refusal(
            _("The daily invasion has no channel yet.")
            if settings.daily
            else _("Sightings have no channel yet."),
            NextStep(
                lazy("Go to the channel where it belongs, and use {command}."), "manage settings"
            ),
        )
    servers.save_settings(db, actor.server_id, settings, actor.now)
    _translate_posts(db, actor.server_id, settings)
    server = update(Server).filter_by(id=actor.server_id)
    db.execute(server.values(sightings_wanted_at=actor.now))
    if settings.sightings != before.sightings:
        # One comes at once, unless the day has had its number, to show that they work.
        db.execute(server.values(sighting_due_at=actor.now))


def _translate_posts(db: Connection, server_id: int, settings: rules.ServerSettings) -> None:
    """Gives boards, offers and sightings the server's language, from their next edit on."""
    open_daily = update(Invasion).filter_by(is_daily=True, battle_number=None)
    every_post = [update(table) for table in (Invasion, Trade, Challenge)]
    for each in [open_daily] if settings.language == rules.AUTO else every_post:
        db.execute(each.filter_by(server_id=server_id).values(language=settings.home_language))
    sightings.translate(db, server_id, settings.home_language)


def _require_permission(actor: Actor) -> None:
    actor.require_manager(
        lazy("You need the Manage Server permission to see or change this server's settings.")
    )


def _require_within(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Refusal(f"{name} must be from {least} to {most}. Choose a number in that range.")
