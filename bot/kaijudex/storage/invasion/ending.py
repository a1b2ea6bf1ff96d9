"""Storing an invasion's end. It is here since the store itself ends one that is overdue."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, select, update

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import run_and_record
from kaijudex.rules.invasion.line import arrivals
from kaijudex.rules.invasion.pay import MAX_UNPAID_KEPT, exp_owed
from kaijudex.rules.invasion.state import Invasion
from kaijudex.storage import battles
from kaijudex.storage.invasion import boards, daily, limits, loading, saving
from kaijudex_db.models import Battle
from kaijudex_db.models import invasions as tables

OVERDUE = select(tables.Invasion.id).where(
    tables.Invasion.server_id == bindparam("server_id"),
    tables.Invasion.battle_number.is_(None),
    tables.Invasion.deadline <= bindparam("now"),
)


def settle_overdue(db: Connection, server_id: int, now: datetime) -> None:
    """End each open invasion as of its deadline, if that has passed."""
    oldest_first = OVERDUE.order_by(tables.Invasion.deadline)
    for id in db.scalars(oldest_first, {"server_id": server_id, "now": now}).all():
        invasion = loading.require(db, server_id, id)
        finish(db, server_id, invasion, invasion.deadline)


def finish(
    db: Connection, server_id: int, invasion: Invasion, at: datetime, *, is_retreat: bool = False
) -> None:
    _, record = run_and_record(arrivals(invasion.line_for_history))
    battle = battles.add(db, server_id, record, battles.INVASION, invasion.starter_id, at)
    paid = any(part.is_paid for part in invasion.contributions)
    ended = {"battle_number": battle.number, "is_retreat": is_retreat, "is_unpaid": not paid}
    db.execute(update(tables.Invasion).filter_by(id=invasion.id).values(ended))
    if invasion.board:
        boards.mark_stale(db, server_id, invasion.id, invasion.board)
    limits.clear_sends(db, server_id, invasion.id)

    for defender, exp in exp_owed(invasion):
        if defender.user_id is not None:
            saving.add_exp(db, Actor(server_id, defender.user_id, at), defender, exp)
    if invasion.threat is not None:
        threat = invasion.threat.after(is_won=invasion.is_won)
        best = max(invasion.record, invasion.waves_beaten)
        state = replace(daily.state_of(db, server_id), threat=threat, record=best)
        daily.save_state(db, server_id, state)
    if not paid:
        _drop_old_unpaid(db, server_id)


def discard(db: Connection, invasion: Invasion) -> None:
    """Delete an invasion that was never posted, leaving nothing in history."""
    db.execute(delete(tables.Invasion).filter_by(id=invasion.id))


def _drop_old_unpaid(db: Connection, server_id: int) -> None:
    """Anyone can repeat these without end, so only the latest stay in history."""
    unpaid = select(tables.Invasion.battle_number).filter_by(server_id=server_id, is_unpaid=True)
    if old := db.scalars(unpaid.order_by(tables.Invasion.id.desc()).offset(MAX_UNPAID_KEPT)).all():
        battles.remove(db, server_id, Battle.number.in_(old))
