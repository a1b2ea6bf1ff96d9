"""Short ways to set a scene with monsters."""

from dataclasses import replace

from kaijudex.services import catching, monsters
from tests.support.data import (
    ELSEWHERE,
    FRIEND,
    MEMBER,
)


def populate(store):
    for number, actor in enumerate((MEMBER, FRIEND, ELSEWHERE)):
        monsters.create(store, actor, f"ゴジラ's {actor.user_id % 10}", 30)
        monsters.learn(store, replace(actor, interaction_id=number), "slash")
        catching.catch(store, actor, "Asia")
