"""Naming a sighting, which catches one.

A member's tries and their catch are allowances, so deleting their data gives neither back.
"""

from typing import NamedTuple

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules import shiny
from kaijudex.rules.owned_monster import require_roster_space
from kaijudex.rules.sightings import TRIES, Sighting
from kaijudex.rules.species import Species
from kaijudex.services import catching
from kaijudex.services.catching import Caught
from kaijudex.services.pokedex import find_species
from kaijudex.storage import Connection, monsters, pokedex, servers, sightings
from kaijudex.storage.allowances import Allowance
from kaijudex.storage.store import Store


class Chance(NamedTuple):
    """A sighting that a member can still name."""

    sighting: Sighting
    tries_left: int


class Guess(NamedTuple):
    chance: Chance
    """The sighting as it was before, and the tries that are left now."""
    answer: Species
    caught: Caught | None
    """None if the answer was wrong."""


def open_to(db: Connection, actor: Actor) -> list[Chance]:
    """The oldest comes first."""
    return [
        Chance(sighting, left)
        for sighting in sightings.all_of(db, actor.server_id)
        if sighting.is_open(actor.now)
        and _catch(actor, sighting).left(db)
        and (left := _tries(actor, sighting).left(db))
    ]


def chance(store: Store, actor: Actor, sighting_id: int) -> Chance:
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
    """`post_id` is the message that was pressed. It is stored if a crash lost it after posting."""
    with store.writing_once(actor) as db:
        sighting, left = _require_chance(db, actor, sighting_id)
        if left != tries_left:
            raise OutOfDate(_("You have tried since that form opened. Press Name it again."))
        in_use = pokedex.in_use(db, actor.server_id)
        try:
            answer = find_species(in_use, typed)
        except Refusal as unknown:
            step = NextStep(
                lazy("That cost no try. Look it up with {command}."), "pokedex continent"
            )
            raise Refusal(unknown.cause, step) from None
        _tries(actor, sighting).use(db)
        sightings.note_interest(db, actor.server_id, actor.now)
        if post_id and not sighting.message_id:
            sightings.change(db, sighting, message_id=post_id)
        caught = None
        if sighting.accepts(answer):
            _catch(actor, sighting).use(db)
            sightings.change(db, sighting, named=sighting.named + 1, check_at=actor.now)
            species = in_use.species_among([sighting.species])[sighting.species]
            settings = servers.settings_of(db, actor.server_id)
            odds = shiny.ONE_IN if sighting.named else shiny.FIRST_TO_NAME_ONE_IN
            home, is_shiny = species.continents[0], shiny.is_shiny(actor.rng(), odds)
            caught = catching.add_catch(db, actor, settings, species, home, is_shiny=is_shiny)
        return Guess(Chance(sighting, left - 1), answer, caught)


def _require_chance(db: Connection, actor: Actor, sighting_id: int) -> Chance:
    elsewhere = NextStep(lazy("Look for another with {command}."), "catch")
    sighting = sightings.by_id(db, actor.server_id, sighting_id)
    if sighting is None or not sighting.is_open(actor.now):
        raise Refusal(_("That creature has gone."), elsewhere)
    if not _catch(actor, sighting).left(db):
        raise Refusal(_("You have already named and caught this one."), elsewhere)
    if not (left := _tries(actor, sighting).left(db)):
        raise Refusal(_("You have no tries left for this one."), elsewhere)
    # Before any answer is judged, or this refusal would tell a right one for free.
    require_roster_space(monsters.names_of(db, actor))
    return Chance(sighting, left)


def _tries(actor: Actor, sighting: Sighting) -> Allowance:
    return Allowance(actor, f"sighting-try:{sighting.id}", TRIES, sighting.closes_at)


def _catch(actor: Actor, sighting: Sighting) -> Allowance:
    return Allowance(actor, f"sighting-catch:{sighting.id}", 1, sighting.closes_at)
