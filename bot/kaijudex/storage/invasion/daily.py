"""What the daily invasion's schedule keeps: its state, its next look, and who has been playing."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, func, insert, select, union, update

from kaijudex.actor import Actor
from kaijudex.rules.invasion.daily import RECENT_DAYS, DailyState, Threat, next_hour
from kaijudex.storage import servers
from kaijudex_db.models import AllowanceUse, Server
from kaijudex_db.models import invasions as tables

# A recent striker has one use of this kind, which expires when they no longer count as one.
_STRUCK = "struck"
_COUNT_STRIKER = insert(AllowanceUse).values(kind=_STRUCK)
_FORGET_STRIKER = delete(AllowanceUse).filter_by(
    server_id=bindparam("server_id"), user_id=bindparam("user_id"), kind=_STRUCK
)
_PLAYED = update(tables.DailyState).filter_by(server_id=bindparam("server")).values(unplayed=0)
_PAUSED = select(Server.id).filter_by(id=bindparam("server"), daily=True, daily_check_at=None)


def servers_due(db: Connection, now: datetime) -> list[int]:
    """Those with a daily invasion to consider, an overdue invasion, or a stale board."""
    is_open = select(tables.Invasion.server_id).filter_by(battle_number=None)
    due = union(
        select(Server.id).where(Server.daily_check_at <= now),
        is_open.where(tables.Invasion.deadline <= now),
        select(tables.StaleBoard.server_id),
    )
    return list(db.scalars(due))


def state_of(db: Connection, server_id: int) -> DailyState:
    row = db.execute(select(tables.DailyState).filter_by(server_id=server_id)).first()
    if row is None:
        return DailyState()
    threat = Threat(row.threat, row.best_threat)
    return DailyState(
        threat, row.began_at, row.day_ended_at, row.is_posted, row.unplayed, row.record
    )


def save_state(db: Connection, server_id: int, state: DailyState) -> None:
    row = {**vars(state), "threat": state.threat.level, "best_threat": state.threat.best}
    db.execute(delete(tables.DailyState).filter_by(server_id=server_id))
    db.execute(insert(tables.DailyState).values(server_id=server_id, **row))


def check_at(db: Connection, server_id: int) -> datetime | None:
    """When the schedule next looks at the server. None while it is off or paused."""
    return db.scalar(select(Server.daily_check_at).filter_by(id=server_id))


def check_again_at(db: Connection, server_id: int, moment: datetime | None) -> None:
    """None pauses it. Nothing changes while it is off."""
    db.execute(update(Server).filter_by(id=server_id, daily=True).values(daily_check_at=moment))


def is_paused(db: Connection, server_id: int) -> bool:
    return db.scalar(_PAUSED, {"server": server_id}) is not None


def recent_strikers(db: Connection, server_id: int, now: datetime) -> int:
    counted = select(func.count()).where(
        AllowanceUse.server_id == server_id,
        AllowanceUse.kind == _STRUCK,
        AllowanceUse.expires_at > now,
    )
    return db.execute(counted).scalar_one()


def count_striker(db: Connection, actor: Actor) -> None:
    """For a member's first strike in an invasion. It also ends a pause, from the next hour on."""
    forget_striker(db, actor)
    until = actor.now + timedelta(days=RECENT_DAYS)
    db.execute(_COUNT_STRIKER, {**actor.ids, "expires_at": until})
    db.execute(_PLAYED, {"server": actor.server_id})
    if is_paused(db, actor.server_id):
        settings = servers.settings_of(db, actor.server_id)
        check_again_at(db, actor.server_id, next_hour(settings, actor.now))


def forget_striker(db: Connection, actor: Actor) -> None:
    db.execute(_FORGET_STRIKER, actor.ids)
