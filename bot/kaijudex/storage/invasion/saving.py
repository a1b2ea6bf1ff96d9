"""A new invasion, a sent monster and a strike, into their tables."""

from collections.abc import Collection
from datetime import datetime
from random import Random

from sqlalchemy import Connection, bindparam, insert, update

from kaijudex.actor import Actor
from kaijudex.rules.invasion.daily import Threat
from kaijudex.rules.invasion.defenders import Candidate, Hit
from kaijudex.rules.invasion.line import line_up
from kaijudex.rules.invasion.state import Front, Invasion
from kaijudex.storage import pokedex, scores
from kaijudex.storage.invasion import loading
from kaijudex_db.models import invasions as tables

# Each of these sets the columns that it is given.
_UPDATE_INVASION = update(tables.Invasion).where(tables.Invasion.id == bindparam("invasion"))
_UPDATE_INVADER = update(tables.Invader).where(
    tables.Invader.invasion_id == bindparam("invasion"),
    tables.Invader.position == bindparam("target"),
)
_UPDATE_ATTACK = update(tables.DefenderAttack).where(
    tables.DefenderAttack.defender_id == bindparam("defender"),
    tables.DefenderAttack.name == bindparam("attack"),
)
_CREDIT_DEFENDER = (
    update(tables.Defender)
    .where(tables.Defender.id == bindparam("defender"))
    .values(is_paid=True, felled=tables.Defender.felled + bindparam("fell"))
)
_ADD_DEFENDER = insert(tables.Defender).returning(tables.Defender.id)
_ADD_ATTACKS = insert(tables.DefenderAttack)


def add_invasion(
    db: Connection,
    server_id: int,
    size: int,
    seed: int,
    deadline: datetime,
    *,
    starter_id: int | None = None,
    threat: Threat | None = None,
) -> Invasion:
    """A member's invasion has a starter, and the daily one a threat."""
    rng = Random(seed)
    level, best = threat or Threat()
    new = insert(tables.Invasion).values(
        server_id=server_id,
        starter_id=starter_id,
        continent=rng.choice(pokedex.in_use(db, server_id).continent_names()),
        seed=seed,
        deadline=deadline,
        is_daily=threat is not None,
        threat=level,
        best_threat=best,
    )
    id = db.execute(new.returning(tables.Invasion.id)).scalar_one()
    line = [{"invasion_id": id, **vars(invader)} for invader in line_up(size, rng, level)]
    db.execute(insert(tables.Invader), line)
    return loading.require(db, server_id, id)


def add_defender(
    db: Connection, actor: Actor, front: Front, candidate: Candidate, attacks: Collection[str]
) -> None:
    monster = candidate.monster
    defender = {
        "invasion_id": front.id,
        "user_id": actor.user_id,
        "monster_id": monster and monster.id,
        "name": candidate.name,
        "is_at_home": candidate.is_at_home,
        "type": monster and monster.type,
        "second_type": monster and monster.second_type,
        "edge_bonus": candidate.edge.bonus,
    }
    id = db.execute(_ADD_DEFENDER, defender).scalar_one()
    db.execute(_ADD_ATTACKS, [{"defender_id": id, "name": attack} for attack in attacks])
    db.execute(_UPDATE_INVASION, {"invasion": front.id, "played_at": actor.now})


def add_hit(db: Connection, actor: Actor, front: Front, hit: Hit, *, is_paid: bool) -> None:
    """Only a paid member's fallen invaders count on the leaderboard."""
    turn, defender, target = front.turns + 1, hit.defender, hit.target
    strike = {"turn": turn, "target_position": target.position, "damage": hit.damage}
    db.execute(_UPDATE_ATTACK, {"defender": defender.id, "attack": hit.attack, **strike})
    db.execute(_UPDATE_INVADER, {"invasion": front.id, "target": target.position, "hp": target.hp})
    db.execute(_UPDATE_INVASION, {"invasion": front.id, "turns": turn, "played_at": actor.now})
    fell = target.hp == 0
    if is_paid and (fell or not defender.is_paid):
        db.execute(_CREDIT_DEFENDER, {"defender": defender.id, "fell": int(fell)})
    if is_paid and fell:
        scores.add(db, actor, invaders_felled=1)
