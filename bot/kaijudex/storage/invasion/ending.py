"""How an invasion ends: into history, with exp for those who struck."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import run_and_record
from kaijudex.rules.invasion import arrivals
from kaijudex.storage import battles, monsters
from kaijudex.storage.invasion import loading
from kaijudex.storage.invasion.loading import Invasion
from kaijudex.storage.rewards import reward_monsters
from kaijudex_db import models

OVERDUE = select(models.Invasion.id).where(
    models.Invasion.server_id == bindparam("server_id"),
    models.Invasion.battle_number.is_(None),
    models.Invasion.deadline <= bindparam("now"),
)


def settle_overdue(db: Connection, server_id: int, now: datetime) -> None:
    """End the open invasion as of its deadline, if that has passed. The store calls this."""
    if id := db.scalar(OVERDUE, {"server_id": server_id, "now": now}):
        invasion = loading.load(db, server_id, id)
        finish(db, server_id, invasion, invasion.deadline)


def finish(db: Connection, server_id: int, invasion: Invasion, at: datetime) -> None:
    result, record = run_and_record(arrivals(invasion.invaders))
    battle = battles.add(db, server_id, record, battles.INVASION, invasion.starter_id, at)
    ended = update(models.Invasion).values(battle_number=battle.number)
    db.execute(ended.filter_by(id=invasion.id))

    earners: dict[int, list[int]] = {}
    for defender in invasion.defenders:
        if defender.strikes and defender.user_id is not None and defender.monster_id:
            earners.setdefault(defender.user_id, []).append(defender.monster_id)
    for user_id, monster_ids in earners.items():
        member = Actor(server_id, user_id, at)
        owned = [monsters.require(db, member, id) for id in monster_ids]
        for reward in reward_monsters(db, member, owned, won=result.first_in_line is None):
            rewarded = update(models.Defender).values(exp_gained=reward.exp)
            db.execute(rewarded.filter_by(invasion_id=invasion.id, monster_id=reward.monster.id))
