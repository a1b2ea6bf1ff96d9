"""Catching a Pokémon, which becomes a monster, and giving up a repeat for exp."""

from collections.abc import Collection
from datetime import datetime
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import Message, lazy, ngettext
from kaijudex.rules.monster_names import Named, default_name
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster, Reward, require_roster_space
from kaijudex.rules.species import Species
from kaijudex.rules.world import Progress
from kaijudex.services import offers, trades
from kaijudex.services.pokedex import find_continent
from kaijudex.storage import catching, monsters, pokedex, servers
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store

SHINY_ONE_IN = 50
FIRST_NAMER_SHINY_ONE_IN = 10
"""For the first to name a sighting."""
REPEAT_CATCH_EXP = 5
"""For giving up a repeat catch."""


class Caught(NamedTuple):
    """A catch, with all that its screen shows."""

    user_id: int
    monster: OwnedMonster
    species: Species
    continent: str
    progress: Progress
    """On that continent."""
    is_new_species: bool
    catches_left: int
    renews_at: datetime
    keeper: OwnedMonster | None
    """The monster that gains if this repeat is given up. None if it cannot be."""


class GivenUp(NamedTuple):
    """A repeat catch that was let go for exp."""

    spare: OwnedMonster
    reward: Reward
    catches_left: int


def catch(store: Store, actor: Actor, where: str | int | None = None) -> Caught:
    """Catches a species. `where` is a continent's typed name, its fingerprint, or None for any."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        world = pokedex.in_use(db, actor.server_id)
        if where is None:
            continent = rng.choice(list(world.continents))
        else:
            continent = find_continent(world, where).name
        catches = daily_catches(db, actor)
        catches.use_or_refuse(
            ngettext(
                "You have made today's {count} catch.",
                "You have made today's {count} catches.",
                catches.limit,
            ),
            NextStep(lazy("See what else is left with {command}."), "today"),
        )
        species = world.pick_resident(continent, rng)
        return add_catch(db, actor, species, continent, is_shiny=draw_shiny(rng))


def daily_catches(db: Connection, actor: Actor) -> Allowance:
    return Allowance(db, actor, Kind.CATCH, servers.settings_of(db, actor.server_id).catches)


def draw_shiny(rng: Random, one_in: int = SHINY_ONE_IN) -> bool:
    return rng.randrange(one_in) == 0


def add_catch(
    db: Connection, actor: Actor, species: Species, continent: str, *, is_shiny: bool
) -> Caught:
    """Adds a caught monster to the roster, without using one of the day's catches."""
    others, allowance = monsters.all_of(db, actor), daily_catches(db, actor)
    require_roster_space(others)
    monster = _add_wild(db, actor, species, others, is_shiny)
    is_new = catching.record(db, actor, species.name)
    return Caught(
        actor.user_id,
        monster,
        species,
        continent,
        catching.progress(db, actor, continent),
        is_new,
        allowance.left(),
        allowance.renews_at(),
        None if is_new else _keeper(monster, others),
    )


def give_species(db: Connection, owner: Actor, species: Species) -> OwnedMonster | None:
    """Counts a species as caught, and adds one to the roster unless that is full."""
    others = monsters.names_of(db, owner)
    catching.record(db, owner, species.name)
    return _add_wild(db, owner, species, others) if len(others) < MAX_MONSTERS else None


def give_up(store: Store, actor: Actor, spare_id: int, keeper_id: int) -> GivenUp:
    """Lets a repeat catch go, for exp to the monster that the member already had."""
    with store.writing_once(actor) as db:
        spare = monsters.require(db, actor, spare_id)
        keeper = monsters.require(db, actor, keeper_id)
        if reason := _reason_to_keep(db, actor, spare, keeper):
            step = NextStep(lazy("You can still let it go with {command}."), "monster release")
            raise Refusal(reason(name=spare.shown_name), step)
        monsters.remove(db, spare)
        if spare.is_active:
            keeper = monsters.activate(db, actor, keeper)
        reward = monsters.give_exp(db, actor, keeper, REPEAT_CATCH_EXP)
        return GivenUp(spare, reward, daily_catches(db, actor).left())


def _add_wild(
    db: Connection,
    owner: Actor,
    species: Species,
    others: Collection[Named],
    is_shiny: bool = False,
) -> OwnedMonster:
    """Stores a new monster of the species. `others` is the owner's roster."""
    name = default_name(species.name, others, species.shown_name)
    monster = monsters.add(db, owner, name, is_active=not others)
    if is_shiny:
        monsters.change(db, monster, {"is_shiny": True})
    return monsters.set_species(db, owner, monster, species, name)


def _keeper(repeat: OwnedMonster, others: list[OwnedMonster]) -> OwnedMonster | None:
    """Picks who gains from a repeat: the one with most exp, then least evolved, then oldest."""
    kin = [other for other in others if repeat.is_repeat_of(other)]
    return min(kin, key=lambda other: (-other.exp, other.look.stage), default=None)


def _reason_to_keep(
    db: Connection, owner: Actor, spare: OwnedMonster, keeper: OwnedMonster
) -> Message | None:
    """Says why a monster is more than a spare by now. The button gives it up without asking."""
    if not spare.is_repeat_of(keeper) or spare.exp or spare.has_given_name:
        return lazy("{name} is no longer just a repeat catch, so it stays.")
    if spare.id in offers.busy_ids(db, owner) or trades.is_offered(db, owner, spare):
        return lazy("{name} is in an open invasion, challenge or trade offer, so it stays.")
    return None
