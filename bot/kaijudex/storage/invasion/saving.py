"""A new invasion, a wave, a sent monster, a strike and its pay, into their tables."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select, update

from kaijudex.actor import Actor
from kaijudex.language import current_language
from kaijudex.rules.invasion.daily import DailyState
from kaijudex.rules.invasion.defenders import Candidate, Defender, Hit
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.invasion.state import Front
from kaijudex.rules.owned_monster import Reward
from kaijudex.storage import monsters, scores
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
_UPDATE_DEFENDER = update(tables.Defender).where(tables.Defender.id == bindparam("defender"))
_CREDIT_DEFENDER = _UPDATE_DEFENDER.values(
    is_paid=True, felled=tables.Defender.felled + bindparam("fell")
)
_ADD_INVADERS = insert(tables.Invader)
_ADD_DEFENDER = insert(tables.Defender).returning(tables.Defender.id)
_ADD_ATTACKS = insert(tables.DefenderAttack)


def add_invasion(
    db: Connection,
    server_id: int,
    continent: str,
    goal: int,
    seed: int,
    deadline: datetime,
    starter_id: int | None,
    so_far: DailyState,
) -> int:
    """The daily one has no starter."""
    new = insert(tables.Invasion).values(
        server_id=server_id,
        starter_id=starter_id,
        language=current_language(),
        continent=continent,
        goal=goal,
        seed=seed,
        deadline=deadline,
        is_daily=starter_id is None,
        threat=so_far.threat.level,
        best_threat=so_far.threat.best,
        record=so_far.record,
    )
    return db.execute(new.returning(tables.Invasion.id)).scalar_one()


def add_invaders(db: Connection, invasion_id: int, invaders: Sequence[Invader]) -> None:
    db.execute(_ADD_INVADERS, [{"invasion_id": invasion_id, **vars(one)} for one in invaders])


def rename_invaders(db: Connection, server_id: int, old: str, new: str) -> None:
    """In the open invasions. History keeps the name that they had."""
    open_ids = select(tables.Invasion.id).filter_by(server_id=server_id, battle_number=None)
    theirs = update(tables.Invader).where(tables.Invader.invasion_id.in_(open_ids))
    db.execute(theirs.filter_by(name=old).values(name=new))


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


def add_exp(db: Connection, owner: Actor, defender: Defender, exp: int) -> Reward | None:
    """None for a monster that is lent, or has been released."""
    if not (defender.monster_id and (monster := monsters.by_id(db, owner, defender.monster_id))):
        return None
    total = (defender.exp_gained or 0) + exp
    db.execute(_UPDATE_DEFENDER, {"defender": defender.id, "exp_gained": total})
    return monsters.give_exp(db, owner, monster, exp)


def note_prize(db: Connection, defender_id: int, shown_name: str) -> None:
    db.execute(_UPDATE_DEFENDER, {"defender": defender_id, "prize": shown_name})
