"""How an invasion ends: into history with its rewards, or called off with no result."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, select, update

from kaijudex.actor import Actor
from kaijudex.formats.battle_record import run_and_record
from kaijudex.rules.invasion.line import arrivals
from kaijudex.rules.invasion.pay import MAX_UNPAID_KEPT, Payout, payouts
from kaijudex.rules.invasion.state import Invasion
from kaijudex.storage import battles, catches, monsters, rewards, scores, servers
from kaijudex.storage.invasion import boards, daily, limits, loading
from kaijudex_db.models import Battle
from kaijudex_db.models import invasions as tables

OVERDUE = select(tables.Invasion.id).where(
    tables.Invasion.server_id == bindparam("server_id"),
    tables.Invasion.battle_number.is_(None),
    tables.Invasion.deadline <= bindparam("now"),
)
_UPDATE_DEFENDER = update(tables.Defender).where(tables.Defender.id == bindparam("defender"))


def settle_overdue(db: Connection, server_id: int, now: datetime) -> None:
    """End the open invasion as of its deadline, if that has passed. The store calls this."""
    if id := db.scalar(OVERDUE, {"server_id": server_id, "now": now}):
        invasion = loading.require(db, server_id, id)
        finish(db, server_id, invasion, invasion.deadline)


def finish(
    db: Connection, server_id: int, invasion: Invasion, at: datetime, *, is_retreat: bool = False
) -> None:
    _, record = run_and_record(arrivals(invasion.invaders))
    battle = battles.add(db, server_id, record, battles.INVASION, invasion.starter_id, at)
    paid = any(part.is_paid for part in invasion.contributions)
    _close(db, server_id, invasion)
    ended = {"battle_number": battle.number, "is_retreat": is_retreat, "is_unpaid": not paid}
    db.execute(update(tables.Invasion).filter_by(id=invasion.id).values(ended))

    for payout in payouts(invasion):
        _pay(db, Actor(server_id, payout.user_id, at), payout, invasion.continent)
    if invasion.threat is not None:
        threat = invasion.threat.after(is_won=invasion.is_won)
        daily.save_state(db, server_id, replace(daily.state_of(db, server_id), threat=threat))
    if not paid:
        _drop_old_unpaid(db, server_id)


def call_off(db: Connection, server_id: int, invasion: Invasion, now: datetime) -> None:
    """As if it had never been: it leaves no history or score, and uses up nobody's paid one."""
    scored = select(tables.Defender.user_id, tables.Defender.felled)
    for user_id, felled in db.execute(scored.filter_by(invasion_id=invasion.id)).all():
        if felled and user_id is not None:
            scores.add(db, Actor(server_id, user_id, now), invaders_felled=-felled)
    for part in invasion.contributions:
        # One invasion is open at a time, so a use that still counts was for this one.
        if part.is_paid and part.user_id is not None:
            limits.paid_invasions(db, Actor(server_id, part.user_id, now)).give_back(db)
    _close(db, server_id, invasion)
    db.execute(delete(tables.Invasion).filter_by(id=invasion.id))


def _close(db: Connection, server_id: int, invasion: Invasion) -> None:
    if invasion.board:
        boards.mark_stale(db, server_id, invasion.id, invasion.board)
    limits.clear_sends(db, server_id, invasion.id)


def _pay(db: Connection, member: Actor, payout: Payout, continent: str) -> None:
    for defender in payout.defenders:
        if defender.monster_id and (monster := monsters.by_id(db, member, defender.monster_id)):
            rewards.give_exp(db, member, monster, payout.exp_each)
            db.execute(_UPDATE_DEFENDER, {"defender": defender.id, "exp_gained": payout.exp_each})
    if payout.prize_draw is None:
        return
    prizes = limits.prizes(member, servers.settings_of(db, member.server_id))
    species = catches.pick_uncaught(db, member, continent, payout.prize_draw)
    if species and prizes.use(db):
        rewards.give_species(db, member, species)
        won = {"defender": payout.defenders[0].id, "prize": species.shown_name}
        db.execute(_UPDATE_DEFENDER, won)


def _drop_old_unpaid(db: Connection, server_id: int) -> None:
    """Anyone can repeat these without end, so only the latest stay in history."""
    unpaid = select(tables.Invasion.battle_number).filter_by(server_id=server_id, is_unpaid=True)
    if old := db.scalars(unpaid.order_by(tables.Invasion.id.desc()).offset(MAX_UNPAID_KEPT)).all():
        battles.remove(db, server_id, Battle.number.in_(old))
