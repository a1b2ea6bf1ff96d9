"""Exp for monsters."""

from dataclasses import dataclass

from sqlalchemy import Connection

from kaijudex.actor import Actor
from kaijudex.rules.fight import RESULTS_A_DAY
from kaijudex.storage import allowances, monsters, scores, servers
from kaijudex.storage.monsters import OwnedMonster


@dataclass(frozen=True)
class Reward:
    user_id: int
    monster: OwnedMonster
    exp: int
    """0 once the owner has used today's five results."""
    grew: bool


def reward_monsters(
    db: Connection, actor: Actor, owned: list[OwnedMonster], *, won: bool
) -> list[Reward]:
    """Give each monster a fight's exp. Together they are one of the member's daily results."""
    settings = servers.settings_of(db, actor.server_id)
    results = allowances.per_day(actor, settings, "result", RESULTS_A_DAY)
    if not owned or not results.use(db):
        return [Reward(actor.user_id, monster, 0, grew=False) for monster in owned]
    rewards = []
    for before in owned:
        monster = before.as_monster()
        if won:
            monster.win_fight()
        else:
            monster.lose_fight()
        after = monsters.save(db, before, monster)
        grew = (after.max_hp, after.attacks) != (before.max_hp, before.attacks)
        rewards.append(Reward(actor.user_id, after, after.exp - before.exp, grew))
    scores.add(db, actor, exp=sum(reward.exp for reward in rewards))
    return rewards
