"""Exp for monsters, and their members' lifetime totals."""

from dataclasses import dataclass

from sqlalchemy import Connection, text

from kaijudex.actor import Actor
from kaijudex.storage import allowances, monsters
from kaijudex.storage.monsters import OwnedMonster

_ADD_TO_SCORE = text("""
    INSERT INTO scores (server_id, user_id, exp, species_caught, invaders_felled)
    VALUES (:server_id, :user_id, :exp, :species_caught, :invaders_felled)
    ON CONFLICT (server_id, user_id) DO UPDATE SET
        exp = scores.exp + excluded.exp,
        species_caught = scores.species_caught + excluded.species_caught,
        invaders_felled = scores.invaders_felled + excluded.invaders_felled
""")


@dataclass(frozen=True)
class Reward:
    user_id: int
    monster: OwnedMonster
    exp: int
    """0 once the owner has used today's five results."""
    grew: bool


def reward(db: Connection, actor: Actor, owned: list[OwnedMonster], *, won: bool) -> list[Reward]:
    """Give each monster a fight's exp. Together they are one of the member's daily results."""
    if not owned or not allowances.results(actor).use(db):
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
    add(db, actor, exp=sum(reward.exp for reward in rewards))
    return rewards


def add(
    db: Connection, actor: Actor, *, exp: int = 0, species_caught: int = 0, invaders_felled: int = 0
) -> None:
    gains = {"exp": exp, "species_caught": species_caught, "invaders_felled": invaders_felled}
    db.execute(_ADD_TO_SCORE, {**actor.ids, **gains})
