"""Sightings: the schedule makes and posts them, and members catch them by naming them.

`claim` hands a message to one process for a while. If that one never reports back with `shown` or
`turn_off`, any of them takes it up again. A member's tries and their catch are allowances, so
deleting their data gives neither back.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, union
from sqlalchemy.orm import Session

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, current_language, lazy, speaking
from kaijudex.rules.elements import Type
from kaijudex.rules.invasion.state import RECENT_DAYS
from kaijudex.rules.owned_monster import require_roster_space
from kaijudex.rules.settings import ChannelProblem
from kaijudex.rules.sightings import TRIES, Sighting, masked_description, next_time
from kaijudex.rules.species import Species
from kaijudex.services import catching
from kaijudex.services.catching import Caught
from kaijudex.services.invasion.posts import CLAIM_LASTS
from kaijudex.services.pokedex import find_species
from kaijudex.storage import monsters, pokedex, servers
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.invasion import recent_strikers
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import Server
from kaijudex_db.models import Sighting as Stored

# After this, Discord may have forgotten the nonce, and a retry could post a second message.
_RETRIED_FOR = timedelta(minutes=3)
_KEPT_AT_MOST = timedelta(days=7)


class Chance(NamedTuple):
    """A sighting that a member can still name."""

    sighting: Sighting
    tries_left: int


class Guess(NamedTuple):
    chance: Chance
    """The sighting as it was before, and the tries that are left now."""
    answer: Species
    answer_types: tuple[Type, ...]
    caught: Caught | None
    """None if the answer was wrong."""


def open_to(db: Connection, actor: Actor) -> list[Chance]:
    """Lists the sightings that a member can still name, oldest first."""
    return [
        Chance(sighting, left)
        for sighting in find(db, actor.server_id)
        if sighting.is_open(actor.now)
        and _catch(db, actor, sighting).left()
        and (left := _tries(db, actor, sighting).left())
    ]


def chance(store: Store, actor: Actor, sighting_id: int) -> Chance:
    """Finds a sighting that the member can name, or refuses with the reason."""
    with store.reading(actor) as db:
        return _require_chance(db, actor, sighting_id)


def guess(
    store: Store,
    actor: Actor,
    sighting_id: int,
    tries_left: int,
    typed: str,
    post_id: int | None = None,
) -> Guess:
    """Spends a try, and catches the creature if the answer fits its clues.

    `post_id` is the message that was pressed. It is stored if a crash lost it after posting.
    """
    with store.writing_once(actor) as db, session_on(db) as session:
        sighting, left = _require_chance(db, actor, sighting_id)
        if left != tries_left:
            raise OutOfDate(_("You have tried since that form opened. Press Name it again."))
        world = pokedex.in_use(db, actor.server_id)
        try:
            answer = find_species(world, typed)
        except Refusal as unknown:
            step = NextStep(lazy("That cost no try. Look it up with {command}."), "pokedex type")
            raise Refusal(unknown.cause, step) from None
        _tries(db, actor, sighting).use()
        session.get_one(Server, actor.server_id).sightings_wanted_at = actor.now
        stored, caught = session.get_one(Stored, sighting_id), None
        stored.message_id = stored.message_id or post_id
        if sighting.accepts(answer):
            _catch(db, actor, sighting).use()
            stored.named, stored.check_at = stored.named + 1, actor.now
            species = world.species_among([sighting.species])[sighting.species]
            odds = catching.SHINY_ONE_IN if sighting.named else catching.FIRST_NAMER_SHINY_ONE_IN
            home, is_shiny = species.continents[0], catching.draw_shiny(actor.rng(), odds)
            caught = catching.add_catch(db, actor, species, home, is_shiny=is_shiny)
        return Guess(Chance(sighting, left - 1), answer, world.types_of(answer), caught)


def servers_due(store: Store, now: datetime) -> list[int]:
    """Lists those with a sighting to make, or a message to post or edit."""
    new = select(Server.id).where(Server.sighting_due_at <= now)
    with store.reading_ungated() as db:
        return list(db.scalars(union(new, select(Stored.server_id).where(Stored.check_at <= now))))


def claim(store: Store, server_id: int, now: datetime, seed: int) -> list[Sighting]:
    """Claims the messages to post or edit now, with a new sighting if its time has come."""
    with store.writing_locked(server_id) as db, session_on(db) as session:
        server = session.get_one(Server, server_id)
        if server.sighting_due_at and server.sighting_due_at <= now:
            server.sighting_due_at = _add_next(db, server_id, now, Random(seed))
        claimed = []
        for sighting in find(db, server_id):
            if (stored := session.get_one(Stored, sighting.id)).check_at > now:
                continue
            may_post = sighting.is_open(now) and now < sighting.appeared_at + _RETRIED_FOR
            if sighting.message_id or may_post:
                stored.check_at = now + CLAIM_LASTS
                claimed.append(sighting)
            else:
                _rest(session, stored, sighting.closes_at, now)
        return claimed


def shown(store: Store, server_id: int, sighting: Sighting, now: datetime) -> None:
    """Notes that a message shows the sighting as claimed at `now`, or can never be edited."""
    with store.writing_locked(server_id) as db, session_on(db) as session:
        if stored := session.get(Stored, sighting.id):
            stored.message_id, stored.check_at = sighting.message_id, now
            if stored.named == sighting.named:
                _rest(session, stored, sighting.closes_at, now)


def turn_off(
    store: Store, server_id: int, unposted: Sighting, problem: ChannelProblem, now: datetime
) -> None:
    """Stops posting in a channel that is lost. A sighting that nobody saw is not counted."""
    with store.writing_locked(server_id) as db:
        if db.execute(delete(Stored).filter_by(id=unposted.id)).rowcount:
            _days_number(db, server_id, now).give_back()
        settings = servers.settings_of(db, server_id)
        if settings.sightings and settings.home_channel_id == unposted.channel_id:
            off = replace(settings, sightings=0, sightings_problem=problem)
            servers.save_settings(db, server_id, off, now)


def find(db: Connection, server_id: int, **columns: int) -> list[Sighting]:
    """Reads the server's sightings whose columns have these values, oldest first."""
    query = select(Stored).filter_by(server_id=server_id, **columns).order_by(Stored.id)
    if not (rows := db.execute(query).all()):
        return []
    world = pokedex.in_use(db, server_id)
    listed = world.species_among(row.species for row in rows)
    return [
        Sighting(
            row.id,
            row.species,
            tuple(map(world.type, row.types.split("\n"))),
            tuple(row.continents.split("\n")),
            row.description,
            row.language,
            row.named,
            row.appeared_at,
            row.channel_id,
            row.message_id,
            world.look(listed[row.species]) if row.species in listed else None,
        )
        for row in rows
    ]


def add(db: Connection, server_id: int, species: Species, channel_id: int, now: datetime) -> None:
    """Stores a sighting, with its clues in the current language, for the schedule to post."""
    new = Stored(
        server_id=server_id,
        species=species.name,
        types="\n".join(species.types),
        continents="\n".join(species.continents),
        description=masked_description(species),
        language=current_language(),
        named=0,
        appeared_at=now,
        channel_id=channel_id,
        check_at=now,
        expires_at=now + _KEPT_AT_MOST,
    )
    with session_on(db) as session:
        session.add(new)


def translate(db: Connection, server_id: int, language: str) -> None:
    """Puts the server's sightings into a language, with their descriptions masked anew."""
    others = select(Stored).where(Stored.server_id == server_id, Stored.language != language)
    with session_on(db) as session, speaking(language):
        for stored in session.scalars(others):
            stored.language = language
            if species := pokedex.in_use(db, server_id).species(stored.species):
                stored.description = masked_description(species)


def is_paused(db: Connection, server_id: int, now: datetime) -> bool:
    """Says whether some days have passed with no try, no strike and no change of the settings."""
    wanted_at = db.scalar(select(Server.sightings_wanted_at).filter_by(id=server_id))
    is_ignored = wanted_at is not None and now - wanted_at >= timedelta(days=RECENT_DAYS)
    return is_ignored and not recent_strikers(db, server_id, now)


def _require_chance(db: Connection, actor: Actor, sighting_id: int) -> Chance:
    elsewhere = NextStep(lazy("Look for another with {command}."), "catch")
    sighting = next(iter(find(db, actor.server_id, id=sighting_id)), None)
    if sighting is None or not sighting.is_open(actor.now):
        raise Refusal(_("That creature has gone."), elsewhere)
    if not _catch(db, actor, sighting).left():
        raise Refusal(_("You have already named and caught this one."), elsewhere)
    if not (left := _tries(db, actor, sighting).left()):
        raise Refusal(_("You have no tries left for this one."), elsewhere)
    # Checked before any answer is judged, or this refusal would give away a right one.
    require_roster_space(monsters.names_of(db, actor))
    return Chance(sighting, left)


def _tries(db: Connection, actor: Actor, sighting: Sighting) -> Allowance:
    return Allowance(db, actor, Kind.SIGHTING_TRY.about(sighting.id), TRIES, sighting.closes_at)


def _catch(db: Connection, actor: Actor, sighting: Sighting) -> Allowance:
    return Allowance(db, actor, Kind.SIGHTING_CATCH.about(sighting.id), 1, sighting.closes_at)


def _days_number(db: Connection, server_id: int, now: datetime) -> Allowance:
    limit = servers.settings_of(db, server_id).sightings
    return Allowance(db, Actor(server_id, 0, now), Kind.SIGHTING, limit)


def _add_next(db: Connection, server_id: int, now: datetime, rng: Random) -> datetime | None:
    """Adds a sighting if the day has one left. Returns when the next is due, if they are on."""
    settings = servers.settings_of(db, server_id)
    if not (settings.sightings and settings.home_channel_id):
        return None
    due_at = next_time(settings, now, rng)
    if not is_paused(db, server_id, now) and _days_number(db, server_id, now).use():
        world = pokedex.in_use(db, server_id)
        species = world.pick_resident(rng.choice(list(world.continents)), rng)
        with speaking(settings.home_language):
            add(db, server_id, species, settings.home_channel_id, now)
    return due_at


def _rest(session: Session, stored: Stored, closes_at: datetime, now: datetime) -> None:
    """Leaves a sighting's message alone until it closes, and then drops the sighting."""
    if now < closes_at:
        stored.check_at = closes_at
    else:
        session.delete(stored)
