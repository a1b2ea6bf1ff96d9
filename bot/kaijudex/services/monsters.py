"""A member's monsters: teaching them, keeping their roster, and evolving them."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, OutOfDate, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.elements import Type
from kaijudex.rules.fights import suggested_attacks
from kaijudex.rules.monster import BASE_DAMAGE, DEFAULT_HP, WAIT, Monster, attack_title
from kaijudex.rules.monster_names import STARTER_NAME, Named, checked_name, default_name
from kaijudex.rules.names import NameIndex, fingerprint, identity, loose
from kaijudex.rules.owned_monster import (
    Lesson,
    Loss,
    OwnedMonster,
    exp_at_level,
    require_roster_space,
)
from kaijudex.rules.species import Species
from kaijudex.rules.world import World
from kaijudex.services import offers, trades
from kaijudex.services.attacks import teach_only
from kaijudex.services.pokedex import find_type
from kaijudex.storage import catching, gate, monsters, pokedex
from kaijudex.storage.invasion import open_ids, own_defenders
from kaijudex.storage.store import Store
from kaijudex.wording.monsters import warnings
from kaijudex.wording.unknown_names import ATTACK, OWN_MONSTER

MAX_HP = 1000


class Order(IntEnum):
    """How a roster is sorted."""

    ACTIVE_FIRST = 0
    LEVEL = 1
    NAME = 2
    NEWEST = 3


class Roster(NamedTuple):
    monsters: list[OwnedMonster]
    type: Type | None
    """The one that was asked for."""


_SORT_KEYS: dict[Order, Callable[[OwnedMonster], Any]] = {
    Order.ACTIVE_FIRST: lambda monster: (not monster.is_active, -monster.exp),
    Order.LEVEL: lambda monster: -monster.exp,
    Order.NAME: lambda monster: _natural(monster.shown_name),
    Order.NEWEST: lambda monster: -monster.id,
}


def attack_index() -> NameIndex:
    return NameIndex(BASE_DAMAGE, attack_title)


def _attack_named(typed: str) -> str:
    return ATTACK.find(attack_index(), typed, attack_title)


def learn(store: Store, actor: Actor, attack: str, name: str | None = None) -> Lesson:
    """Teaches an attack. The monster is read under the lock, so no race passes the cap."""
    attack = _attack_named(attack)
    with store.writing_once(actor) as db:
        stored = monsters.active(db, actor) if name is None else find(db, actor, name)
        monster = stored or add_starter(db, actor)
        taught = monster.as_monster()
        if not taught.add_attack(attack):
            cause = lazy("{name} already knows {attack}.")
            step = NextStep(lazy("See the others with {command}."), "monster attacks")
            raise Refusal(cause(name=monster.shown_name, attack=attack_title(attack)), step)
        return replace(_save_lesson(db, monster, taught, attack), is_new_starter=stored is None)


def forget(store: Store, actor: Actor, attack: str, name: str | None = None) -> Lesson:
    attack = _attack_named(attack)
    with store.writing_once(actor) as db:
        stored = find(db, actor, name)
        if attack == WAIT and stored.knows_only_wait:
            cause = lazy("{name} knows only Wait, and a monster keeps one attack.")
            step = NextStep(lazy("First teach it another with {command}."), "monster learn")
            raise Refusal(cause(name=stored.shown_name), step)
        monster = stored.as_monster()
        if not monster.remove_attack(attack):
            known = ", ".join(map(attack_title, monster.attacks))
            cause = lazy("{name} does not know {attack}. Choose from: {known}.")
            raise Refusal(cause(name=stored.shown_name, attack=attack_title(attack), known=known))
        return _save_lesson(db, stored, monster, None)


def set_attacks(store: Store, actor: Actor, id: int, attacks: Collection[str]) -> OwnedMonster:
    with store.writing_once(actor) as db:
        return teach_only(db, monsters.require(db, actor, id), attacks)


def fill_slots(store: Store, actor: Actor, id: int) -> OwnedMonster:
    with store.writing_once(actor) as db:
        monster = monsters.require(db, actor, id)
        return teach_only(db, monster, suggested_attacks(keeping=monster.attacks))


def active_or_starter(store: Store, actor: Actor) -> OwnedMonster:
    with store.writing_once(actor) as db:
        return monsters.active(db, actor) or add_starter(db, actor)


def create(store: Store, actor: Actor, name: str, hp: int = DEFAULT_HP) -> OwnedMonster:
    if not 1 <= hp <= MAX_HP:
        raise Refusal(
            _("HP must be from 1 to {limit}. Choose a number in that range.", limit=MAX_HP)
        )
    with store.writing_once(actor) as db:
        others = monsters.names_of(db, actor)
        require_roster_space(others)
        monster = monsters.add(db, actor, checked_name(name, others), hp, is_active=False)
        return monsters.activate(db, actor, monster)


def show(store: Store, actor: Actor, which: str | int | None = None) -> OwnedMonster:
    with store.reading(actor) as db:
        return find(db, actor, which)


def list_all(store: Store, actor: Actor) -> list[OwnedMonster]:
    with store.reading(actor) as db:
        return monsters.all_of(db, actor)


def roster(
    store: Store,
    actor: Actor,
    owner_id: int,
    type: str | int | None = None,
    order: Order = Order.ACTIVE_FIRST,
) -> Roster:
    """Lists a member's monsters, or those of one type, given as typed or by its fingerprint."""
    owner = actor.other_member(owner_id)
    with store.reading(actor) as db:
        if owner_id != actor.user_id and gate.look(db, owner).is_blocked:
            raise Refusal(_("That member is blocked here, so their monsters are not shown."))
        owned = sorted(monsters.all_of(db, owner), key=_SORT_KEYS[order])
        if type is None:
            return Roster(owned, None)
        # A monster keeps its types even when the Pokédex no longer has them.
        held = {fingerprint(str(kind)): kind for monster in owned for kind in monster.types}
        world = pokedex.in_use(db, actor.server_id)
    kind = held.get(fingerprint(type) if isinstance(type, str) else type)
    kind = kind or world.type(find_type(world, type).name)
    key = identity(str(kind))
    return Roster([one for one in owned if any(identity(str(t)) == key for t in one.types)], kind)


def names(store: Store, actor: Actor) -> NameIndex:
    """Indexes the shown names of the member's monsters, for autocomplete."""
    with store.reading(actor) as db:
        return NameIndex(monster.shown_name for monster in monsters.names_of(db, actor))


def select(store: Store, actor: Actor, which: str | int) -> OwnedMonster:
    with store.writing_once(actor) as db:
        return monsters.activate(db, actor, find(db, actor, which))


def rename(store: Store, actor: Actor, name: str, new_name: str) -> tuple[OwnedMonster, bool]:
    """Renames a monster. Returns it, and whether that ends a trade offer."""
    with store.writing_once(actor) as db:
        monster = find(db, actor, name)
        was_offered = trades.is_offered(db, actor, monster)
        renamed = monsters.rename(db, actor, monster, new_name)
        return renamed, was_offered and renamed.name != monster.name


def leaving(store: Store, actor: Actor, name: str) -> tuple[OwnedMonster, Loss]:
    """Finds a monster that is to be released, and what else its owner would lose."""
    with store.reading(actor) as db:
        monster = find(db, actor, name)
        return monster, _losses(db, actor, monster)


def release(
    store: Store, actor: Actor, id: int, warned_of: Loss | None = None
) -> tuple[OwnedMonster, OwnedMonster | None]:
    """Releases a monster, unless it would cost more than its owner was warned of.

    Returns it, and the one that became active in its place, if any did.
    """
    with store.writing_once(actor) as db:
        monster = monsters.require(db, actor, id)
        if warned_of is not None and (unwarned := _losses(db, actor, monster) & ~warned_of):
            stays = _("{name} is still yours.", name=monster.shown_name)
            raise OutOfDate(
                " ".join([stays, *warnings(unwarned)]),
                NextStep(lazy("To go ahead anyway, use {command}."), "monster release"),
            )
        monsters.remove(db, monster)
        if monster.is_active and (others := monsters.all_of(db, actor)):
            return monster, monsters.activate(db, actor, others[-1])
        return monster, None


def add_starter(db: Connection, actor: Actor) -> OwnedMonster:
    return monsters.add(db, actor, STARTER_NAME, is_active=True)


def find(db: Connection, actor: Actor, which: str | int | None) -> OwnedMonster:
    """Finds the member's monster with this name or id, or with neither, their active one."""
    if isinstance(which, str):
        which = _named(monsters.names_of(db, actor), which).id
    if which is not None:
        return monsters.require(db, actor, which)
    if monster := monsters.active(db, actor):
        return monster
    raise Refusal(
        _("You have no monster yet."),
        NextStep(lazy("Get one with {command}."), "monster learn", "slash"),
    )


def _named(owned: list[Named], typed: str) -> Named:
    """Finds a monster by the name that Discord shows, or by the stored one of the command line."""
    shown = NameIndex(monster.shown_name for monster in owned)
    stored = NameIndex(monster.name for monster in owned)
    if typed in stored or (not shown.matches(typed) and stored.matches(typed)):
        name = OWN_MONSTER.find(stored, typed)
        return next(monster for monster in owned if monster.name == name)
    name = OWN_MONSTER.find(shown, typed)
    return next(monster for monster in owned if monster.shown_name == name)


def has_exp_at_stake(db: Connection, owner: Actor, monster_id: int) -> bool:
    """Says whether a monster has struck in an open invasion that will reward its member."""
    for id in open_ids(db, owner.server_id):
        own = own_defenders(db, owner, id)
        has_struck = any(defender.strikes for defender in own if defender.monster_id == monster_id)
        if has_struck and any(defender.is_rewarded for defender in own):
            return True
    return False


def _losses(db: Connection, owner: Actor, monster: OwnedMonster) -> Loss:
    applies = {
        Loss.EXP: has_exp_at_stake(db, owner, monster.id),
        Loss.OFFER: trades.is_offered(db, owner, monster),
        Loss.CHALLENGE: monster.id in offers.challenging_ids(db, owner),
    }
    return Loss(sum(loss for loss in Loss if applies[loss]))


def _save_lesson(
    db: Connection, stored: OwnedMonster, taught: Monster, learned: str | None
) -> Lesson:
    dropped = min(stored.attacks.keys() - taught.attacks.keys(), default=None)
    return Lesson(teach_only(db, stored, taught.attacks), learned, dropped)


def _natural(name: str) -> list[str | int]:
    """Makes a sort key that puts `Weedle 2` before `Weedle 10`."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", loose(name))]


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


def evolution_choice(store: Store, actor: Actor, id: int) -> Choice:
    with store.reading(actor) as db:
        monster = monsters.require(db, actor, id)
        return Choice(monster, _ways(db, actor, monster), pokedex.in_use(db, actor.server_id))


def names_to_evolve(store: Store, actor: Actor) -> NameIndex:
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
