"""Exp for monsters, and their members' lifetime totals."""

from dataclasses import dataclass

from sqlalchemy import Connection, insert, update

from kaijudex.services import allowances, roster
from kaijudex.services.actor import Actor
from kaijudex.services.roster import OwnedMonster
from kaijudex_db.models import Score


@dataclass(frozen=True)
class Reward:
    monster: OwnedMonster
    exp: int
    """0 if its member has had the day's results."""
    grew: bool


def reward(
    db: Connection, actor: Actor, monsters: list[OwnedMonster], *, won: bool
) -> list[Reward]:
    """Give each monster a fight's exp. Together they are one of the member's daily results."""
    if not monsters or not allowances.results(actor).use(db):
        return [Reward(monster, 0, grew=False) for monster in monsters]
    rewards = []
    for before in monsters:
        monster = before.as_monster()
        if won:
            monster.win_fight()
        else:
            monster.lose_fight()
        after = roster.save(db, before, monster)
        grew = (after.max_hp, after.attacks) != (before.max_hp, before.attacks)
        rewards.append(Reward(after, after.exp - before.exp, grew))
    add(db, actor, exp=sum(reward.exp for reward in rewards))
    return rewards


def add(
    db: Connection, actor: Actor, *, exp: int = 0, species_caught: int = 0, invaders_felled: int = 0
) -> None:
    gains = {"exp": exp, "species_caught": species_caught, "invaders_felled": invaders_felled}
    totals = {name: getattr(Score, name) + gain for name, gain in gains.items()}
    if not db.execute(update(Score).filter_by(**actor.ids).values(totals)).rowcount:
        db.execute(insert(Score), {**actor.ids, **gains})
