"""Evolving a monster into the next species of its family."""

from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.monster_names import default_name
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster, exp_at_level
from kaijudex.rules.species import Species
from kaijudex.rules.world import World
from kaijudex.services import trades
from kaijudex.services.monsters import find
from kaijudex.storage import catching, monsters, pokedex
from kaijudex.storage.store import Store


class Evolution(NamedTuple):
    """A monster before and after it evolved."""

    user_id: int
    before: OwnedMonster
    monster: OwnedMonster
    is_new_species: bool
    ends_an_offer: bool


class Choice(NamedTuple):
    """A monster that can evolve in several ways. Nothing has changed yet."""

    monster: OwnedMonster
    ways: list[Species]
    world: World


def evolve(store: Store, actor: Actor, name: str | None = None) -> Evolution | Choice:
    with store.writing_once(actor) as db:
        monster = find(db, actor, name)
        return _evolve(db, actor, monster, _ways(db, actor, monster))


def evolve_by_id(
    store: Store, actor: Actor, id: int, was: int, into: int | None = None
) -> Evolution | Choice:
    """Evolves a monster if its species is still `was`. That and `into` are fingerprints."""
    with store.writing_once(actor) as db:
        monster = monsters.require(db, actor, id)
        if fingerprint(monster.species or "") != was:
            raise _changed_since(db, actor, monster, was)
        ways = [way for way in _ways(db, actor, monster) if into in (None, fingerprint(way.name))]
        if not ways:
            raise OutOfDate(
                _("The Pokédex no longer lists that evolution."),
                NextStep(lazy("Choose again with {command}."), "monster evolve"),
            )
        return _evolve(db, actor, monster, ways)


def choice(store: Store, actor: Actor, id: int) -> Choice:
    with store.reading(actor) as db:
        monster = monsters.require(db, actor, id)
        return Choice(monster, _ways(db, actor, monster), pokedex.in_use(db, actor.server_id))


def names_to_suggest(store: Store, actor: Actor) -> NameIndex:
    """Indexes the monsters that can evolve, or else all, so that a member can ask how far off."""
    with store.reading(actor) as db:
        owned = monsters.all_of(db, actor)
    ready = [monster for monster in owned if monster.can_evolve]
    return NameIndex(monster.shown_name for monster in ready or owned)


def _ways(db: Connection, actor: Actor, monster: OwnedMonster) -> list[Species]:
    """Lists the species that a monster can become. Refuses unless it can evolve now."""
    world = pokedex.in_use(db, actor.server_id)
    species = world.species(monster.species) if monster.species else None
    if species is None or not monster.can_evolve:
        raise _not_ready(monster, monsters.all_of(db, actor))
    return list(world.species_among(species.evolves_into).values())


def _changed_since(db: Connection, actor: Actor, monster: OwnedMonster, was: int) -> OutOfDate:
    """Says whether the monster has evolved since its button was posted, or changed otherwise."""
    cause = lazy("The species of {name} has changed since that button was posted.")
    world, name = pokedex.in_use(db, actor.server_id), monster.species
    while name and (listed := world.species(name)):
        if (name := world.lineage(listed).evolves_from) and fingerprint(name) == was:
            cause = lazy("{name} has already evolved.")
    step = NextStep(lazy("See it with {command}."), "monster show")
    return OutOfDate(cause(name=monster.shown_name), step)


def _not_ready(monster: OwnedMonster, owned: list[OwnedMonster]) -> Refusal:
    if (level := monster.evolves_at) is None:
        cause = _("{name} does not evolve.", name=monster.shown_name)
        step = NextStep(lazy("Find one that does with {command}."), "catch")
    else:
        not_yet = lazy("{name} evolves at level {level}, which is {exp} exp away.")
        cause = not_yet(name=monster.shown_name, level=level, exp=exp_at_level(level) - monster.exp)
        step = NextStep(lazy("Earn some with {command}."), "monster fight")
    if ready := [other for other in owned if other.can_evolve]:
        cause = " ".join([cause, _("{name} is ready, though.", name=ready[0].shown_name)])
        step = NextStep(lazy("Choose it with {command}."), "monster evolve")
    return Refusal(cause, step)


def _evolve(
    db: Connection, actor: Actor, monster: OwnedMonster, ways: list[Species]
) -> Evolution | Choice:
    if len(ways) > 1:
        return Choice(monster, ways, pokedex.in_use(db, actor.server_id))
    into, name = ways[0], monster.name
    if not monster.has_given_name:
        others = monsters.names_of(db, actor, besides=monster)
        name = default_name(into.name, others, into.shown_name)
    was_offered = trades.is_offered(db, actor, monster)
    evolved = monsters.set_species(db, actor, monster, into, name)
    is_new = catching.record(db, actor, into.name)
    return Evolution(actor.user_id, monster, evolved, is_new, was_offered)
