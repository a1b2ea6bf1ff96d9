"""What a member can still do today."""

from dataclasses import dataclass
from datetime import datetime

from kaijudex.actor import Actor
from kaijudex.rules.invasion.state import Panel
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import trades
from kaijudex.services.catching import daily_catches
from kaijudex.services.fights import OpenChallenge, challenges_of, paid_fights
from kaijudex.services.invasion.defence import a_new_one_would_reward, open_panels
from kaijudex.services.invasion.start_and_end import may_start
from kaijudex.services.sightings import Chance, open_to
from kaijudex.storage import monsters
from kaijudex.storage.store import Store


@dataclass(frozen=True)
class Today:
    ends_at: datetime
    catches_left: int
    paid_fights_left: int
    roster: list[OwnedMonster]
    sightings: list[Chance]
    invasions: list[Panel]
    may_start_rewarded: bool
    """Whether no invasion is open, and one that the member started now would reward them."""
    challenges: list[OpenChallenge]
    offers: dict[int, trades.Deal]
    """By id."""


def look(store: Store, actor: Actor) -> Today:
    with store.reading(actor) as db:
        catches = daily_catches(db, actor)
        panels = open_panels(db, actor)
        return Today(
            catches.renews_at(),
            catches.left(),
            paid_fights(db, actor).left(),
            monsters.all_of(db, actor),
            open_to(db, actor),
            panels,
            not panels and may_start(db, actor) and a_new_one_would_reward(db, actor),
            challenges_of(db, actor),
            trades.standing_offers(db, actor),
        )
