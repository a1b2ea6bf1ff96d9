"""Showing and changing a server's settings."""

from dataclasses import dataclass, replace

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.server_settings import (
    LAST_HOUR,
    MAX_CATCHES,
    MAX_SIGHTINGS,
    ServerSettings,
    Starters,
)
from kaijudex.services.manage import time_zones
from kaijudex.storage import servers, sightings
from kaijudex.storage.invasion.daily import is_paused
from kaijudex.storage.store import Store


@dataclass(frozen=True)
class Changes:
    """None leaves a setting as it is."""

    daily: bool | None = None
    hour: int | None = None
    time_zone: str | None = None
    catches: int | None = None
    starters: Starters | None = None
    quiet: bool | None = None
    home_channel_id: int | None = None
    sightings: int | None = None
    language: str | None = None
    managers_language: str | None = None


@dataclass(frozen=True)
class Overview:
    """All that the settings screen shows."""

    settings: ServerSettings
    is_daily_paused: bool
    blocked: list[int]
    are_sightings_paused: bool


def show(store: Store, actor: Actor) -> Overview:
    _require_permission(actor)
    with store.reading(actor) as db:
        id = actor.server_id
        return Overview(
            servers.settings_of(db, id),
            is_paused(db, id),
            servers.blocked_in(db, id),
            sightings.is_paused(db, id, actor.now),
        )


def change(store: Store, actor: Actor, changes: Changes) -> None:
    """All the changes are made, or none."""
    _require_permission(actor)
    _require_within("hour", changes.hour, 0, LAST_HOUR)
    _require_within("catches", changes.catches, 1, MAX_CATCHES)
    _require_within("sightings", changes.sightings, 0, MAX_SIGHTINGS)
    given = {name: value for name, value in vars(changes).items() if value is not None}
    if changes.time_zone is not None:
        given["time_zone"] = time_zones.find(changes.time_zone, actor.now)
    if changes.daily is not None:
        given["daily_problem"] = None
    if changes.sightings is not None:
        given["sightings_problem"] = None
    with store.writing_once(actor) as db:
        before = servers.settings_of(db, actor.server_id)
        settings = replace(before, **given)
        if settings.posts_at_home and not settings.home_channel_id:
            raise Refusal(
                _("The daily invasion has no channel yet.")
                if settings.daily
                else _("Sightings have no channel yet."),
                NextStep(
                    lazy("Go to the channel where it belongs, and use {command}."),
                    "manage settings",
                ),
            )
        servers.save_settings(db, actor.server_id, settings, actor.now)
        servers.translate_posts(db, actor.server_id, settings)
        sightings.translate(db, actor.server_id, settings.home_language)
        sightings.note_interest(db, actor.server_id, actor.now)
        if settings.sightings != before.sightings:
            # One comes at once, unless the day has had its number, to show that they work.
            sightings.plan_next(db, actor.server_id, actor.now)


def _require_permission(actor: Actor) -> None:
    actor.require_manager(
        lazy("You need the Manage Server permission to see or change this server's settings.")
    )


def _require_within(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Refusal(f"{name} must be from {least} to {most}. Choose a number in that range.")
