"""Evolving a monster into the next species of its family."""

from dataclasses import dataclass

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.owned_monster import OwnedMonster, default_name, exp_at_level
from kaijudex.rules.species import Species
from kaijudex.services.monsters import find
from kaijudex.storage import Connection, catches, monsters, pokedex
from kaijudex.storage.store import Store


@dataclass(frozen=True)
class Evolution:
    user_id: int
    before: OwnedMonster
    monster: OwnedMonster
    is_new_species: bool


@dataclass(frozen=True)
class Choice:
    """A monster that can evolve in several ways. Nothing has changed yet."""

    monster: OwnedMonster
    ways: list[Species]


def evolve(store: Store, actor: Actor, name: str | None = None) -> Evolution | Choice:
    with store.writing_once(actor) as db:
        monster = find(db, actor, name)
        return _evolve(db, actor, monster, _ways(db, actor, monster))


def evolve_by_id(
    store: Store, actor: Actor, id: int, was: int, into: int | None = None
) -> Evolution | Choice:
    """`was` and `into` are fingerprints of species. The first makes a double click evolve once."""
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
        return Choice(monster, _ways(db, actor, monster))


def _ways(db: Connection, actor: Actor, monster: OwnedMonster) -> list[Species]:
    """Refuses unless it can evolve now."""
    in_use = pokedex.in_use(db, actor.server_id)
    species = in_use.species(monster.species) if monster.species else None
    if species is None or not monster.can_evolve:
        raise _not_ready(monster, monsters.besides(db, actor, monster))
    return list(in_use.species_among(species.evolves_into).values())


def _changed_since(db: Connection, actor: Actor, monster: OwnedMonster, was: int) -> OutOfDate:
    """It has evolved since the button was posted, or else its species was renamed."""
    in_use, name = pokedex.in_use(db, actor.server_id), monster.species
    while name and (listed := in_use.rows_among([name]).get(name)):
        if (name := listed.evolves_from) and fingerprint(name) == was:
            return OutOfDate(
                _("{name} has already evolved.", name=monster.shown_name),
                NextStep(lazy("See it with {command}."), "monster show"),
            )
    return OutOfDate(
        _(
            "The species of {name} has changed since that button was posted.",
            name=monster.shown_name,
        ),
        NextStep(lazy("Look again with {command}."), "monster show"),
    )


def _not_ready(monster: OwnedMonster, others: list[OwnedMonster]) -> Refusal:
    if (level := monster.evolves_at) is None:
        cause = _("{name} does not evolve.", name=monster.shown_name)
        step = NextStep(lazy("Find one that does with {command}."), "catch")
    else:
        to_go = exp_at_level(level) - monster.exp
        cause = _(
            "{name} evolves at level {level}, which is {exp} exp away.",
            name=monster.shown_name,
            level=level,
            exp=to_go,
        )
        step = NextStep(lazy("Earn some with {command}."), "monster fight")
    if ready := next((other for other in others if other.can_evolve), None):
        cause = " ".join([cause, _("{name} is ready, though.", name=ready.shown_name)])
        step = NextStep(lazy("Choose it with {command}."), "monster evolve")
    return Refusal(cause, step)


def _evolve(
    db: Connection, actor: Actor, monster: OwnedMonster, ways: list[Species]
) -> Evolution | Choice:
    if len(ways) > 1:
        return Choice(monster, ways)
    into, name = ways[0], monster.name
    if not monster.has_given_name:
        name = default_name(into.name, monsters.besides(db, actor, monster), into.shown_name)
    evolved = monsters.set_species(db, actor, monster, into, name)
    return Evolution(actor.user_id, monster, evolved, catches.record(db, actor, into))
