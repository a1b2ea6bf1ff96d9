"""What a member can still do today."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.rules.invasion.state import Panel
from kaijudex.rules.monster import WIN_EXP
from kaijudex.rules.owned_monster import OwnedMonster, nearest_to_a_star, trainee
from kaijudex.services import trades
from kaijudex.services.catching import daily_catches
from kaijudex.services.fights import OpenChallenge, challenges_of, rewarded_fights
from kaijudex.services.invasion.defence import a_new_one_would_reward, open_panels
from kaijudex.services.invasion.start_and_end import may_start
from kaijudex.services.sightings import Chance, open_to
from kaijudex.storage import catching, monsters, pokedex, servers
from kaijudex.storage.store import Store

_NEARLY_COMPLETE = 3
"""The most species that a member may lack on a continent for it to be their goal."""


class ContinentGoal(NamedTuple):
    lacking: int
    name: str


class Today(NamedTuple):
    ends_at: datetime
    catches_left: int
    rewarded_fights_left: int
    roster: list[OwnedMonster]
    trainee: OwnedMonster | None
    goal: OwnedMonster | ContinentGoal | None
    """The nearest: a monster's next star or evolution, or a continent's last species."""
    sightings: list[Chance]
    invasions: list[Panel]
    may_start_rewarded: bool
    """Whether no invasion is open, and one that the member started now would reward them."""
    challenges: list[OpenChallenge]
    offers: dict[int, trades.Deal]
    """By id."""
    is_daily_on: bool


def look(store: Store, actor: Actor) -> Today:
    with store.reading(actor) as db:
        catches = daily_catches(db, actor)
        panels = open_panels(db, actor)
        roster = monsters.all_of(db, actor)
        return Today(
            catches.renews_at(),
            catches.left(),
            rewarded_fights(db, actor).left(),
            roster,
            trainee(roster),
            _nearest_goal(db, actor, roster),
            open_to(db, actor),
            panels,
            not panels and may_start(db, actor) and a_new_one_would_reward(db, actor),
            challenges_of(db, actor),
            trades.standing_offers(db, actor),
            servers.settings_of(db, actor.server_id).daily,
        )


def _nearest_goal(
    db: Connection, actor: Actor, roster: list[OwnedMonster]
) -> OwnedMonster | ContinentGoal | None:
    """Picks the goal that is fewest steps away, a step being a fight won or a species caught."""
    world, monster = pokedex.in_use(db, actor.server_id), nearest_to_a_star(roster)
    caught = world.caught_species(catching.identities(db, actor))
    near = [
        ContinentGoal(lacking, name)
        for name, count in Counter(home for one in caught for home in one.continents).items()
        if 0 < (lacking := len(world.continents[name]) - count) <= min(count, _NEARLY_COMPLETE)
    ]
    if near and (monster is None or min(near).lacking * WIN_EXP < monster.exp_to_next_star):
        return min(near)
    return monster
