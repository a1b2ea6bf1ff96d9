"""How an invasion ends: into history, with exp for those who struck."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import run_and_record
from kaijudex.rules.invasion import arrivals
from kaijudex.storage import battles, monsters, scores
from kaijudex.storage.invasion import loading
from kaijudex.storage.invasion.loading import Invasion
from kaijudex.storage.store import Store
from kaijudex_db import models

_OVERDUE = select(models.Invasion.id).where(
    models.Invasion.server_id == bindparam("server_id"),
    models.Invasion.battle_number.is_(None),
    models.Invasion.deadline <= bindparam("now"),
)


def settle_overdue(store: Store, actor: Actor) -> None:
    """There are no timers: commands that could notice an overdue invasion call this first.

    It has a transaction of its own, so that it stands even if the command is then refused.
    """
    with reading_settled(store, actor):
        pass


@contextmanager
def reading_settled(store: Store, actor: Actor) -> Iterator[Connection]:
    """A read in which no invasion is overdue. Nearly always, that takes one transaction."""
    parameters = {"server_id": actor.server_id, "now": actor.now}
    with store.reading() as db:
        if db.scalar(_OVERDUE, parameters) is None:
            yield db
            return
    with store.writing_locked(actor.server_id) as db:
        if id := db.scalar(_OVERDUE, parameters):
            invasion = loading.load(db, actor.server_id, id)
            finish(db, actor.server_id, invasion, invasion.deadline)
    with store.reading() as db:
        yield db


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
        for reward in scores.reward(db, member, owned, won=result.first_in_line is None):
            rewarded = update(models.Defender).values(exp_gained=reward.exp)
            db.execute(rewarded.filter_by(invasion_id=invasion.id, monster_id=reward.monster.id))
