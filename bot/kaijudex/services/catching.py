"""Catching a Pokémon, which becomes a monster, and giving up a repeat for exp."""

from dataclasses import dataclass
from datetime import datetime

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy, ngettext
from kaijudex.rules import shiny
from kaijudex.rules.owned_monster import (
    GIVE_UPS_A_DAY,
    REPEAT_CATCH_EXP,
    OwnedMonster,
    Reward,
    require_room,
)
from kaijudex.rules.pokedex import Progress
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.rules.species import Species
from kaijudex.services import offers
from kaijudex.storage import Connection, allowances, catches, monsters, pokedex, rewards, servers
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store


@dataclass(frozen=True)
class Caught:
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


@dataclass(frozen=True)
class GivenUp:
    """A repeat catch that was let go for exp."""

    spare: OwnedMonster
    reward: Reward
    catches_left: int


def catch(store: Store, actor: Actor, where: str | int | None = None) -> Caught:
    """`where` is a continent's name as typed, its fingerprint, or None for any continent."""
    rng = actor.rng()
    with store.writing_once(actor) as db:
        in_use = pokedex.in_use(db, actor.server_id)
        if where is None:
            continent = rng.choice(in_use.continent_names())
        else:
            continent = in_use.find_continent(where)
        settings = servers.settings_of(db, actor.server_id)
        allowance = allowances.catches(actor, settings)
        if not allowance.use(db):
            raise Refusal(
                ngettext(
                    "You have made today's {count} catch.",
                    "You have made today's {count} catches.",
                    allowance.limit,
                ),
                NextStep(lazy("Meanwhile, train with {command}."), "monster fight"),
                retry_at=allowance.renews_at(db),
            )
        species = in_use.pick_resident(continent, rng)
        return add_catch(db, actor, settings, species, continent, is_shiny=shiny.is_shiny(rng))


def add_catch(
    db: Connection,
    actor: Actor,
    settings: ServerSettings,
    species: Species,
    continent: str,
    *,
    is_shiny: bool,
) -> Caught:
    """It uses none of the day's catches, since a sighting costs none."""
    others, allowance = monsters.all_of(db, actor), allowances.catches(actor, settings)
    require_room(others)
    monster = monsters.add_wild(db, actor, species, others, is_shiny=is_shiny)
    is_new = catches.record(db, actor, species)
    keeper = None if is_new else _keeper(monster, others)
    return Caught(
        actor.user_id,
        monster,
        species,
        continent,
        catches.progress(db, actor, continent),
        is_new,
        allowance.left(db),
        allowance.renews_at(db),
        keeper if keeper and _give_ups(actor, settings).left(db) else None,
    )


def give_up(store: Store, actor: Actor, spare_id: int, keeper_id: int) -> GivenUp:
    """Let a repeat catch go, for exp to the monster that the member already had."""
    with store.writing_once(actor) as db:
        spare = monsters.require(db, actor, spare_id)
        keeper = monsters.require(db, actor, keeper_id)
        if not spare.is_repeat_of(keeper) or _is_in_use(db, actor, spare):
            raise Refusal(
                _("{name} is no longer just a repeat catch, so it stays.", name=spare.shown_name),
                NextStep(lazy("You can still let it go with {command}."), "monster release"),
            )
        settings = servers.settings_of(db, actor.server_id)
        allowance = _give_ups(actor, settings)
        if not allowance.use(db):
            raise Refusal(
                _(
                    "You have given up today's {limit} repeat catches, so this one stays.",
                    limit=allowance.limit,
                ),
                retry_at=allowance.renews_at(db),
            )
        monsters.remove(db, spare)
        if spare.is_active:
            keeper = monsters.activate(db, actor, keeper)
        reward = rewards.give_exp(db, actor, keeper, REPEAT_CATCH_EXP)
        return GivenUp(spare, reward, allowances.catches(actor, settings).left(db))


def _keeper(repeat: OwnedMonster, others: list[OwnedMonster]) -> OwnedMonster | None:
    """The one with most exp. Among equals, the least evolved and then the oldest."""
    kin = [other for other in others if repeat.is_repeat_of(other)]
    return min(kin, key=lambda other: (-other.exp, other.stage), default=None)


def _is_in_use(db: Connection, owner: Actor, monster: OwnedMonster) -> bool:
    """The button does not ask first, so an old one must not take a monster that was raised."""
    return bool(monster.exp) or monster.has_given_name or offers.is_busy(db, owner, monster.id)


def _give_ups(actor: Actor, settings: ServerSettings) -> Allowance:
    """Sightings bring repeats too, which would otherwise fill a roster in a season."""
    return allowances.per_day(actor, settings, Kind.GIVE_UP, GIVE_UPS_A_DAY + settings.sightings)
