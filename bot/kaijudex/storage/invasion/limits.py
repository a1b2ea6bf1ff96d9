"""A member's limits in invasions. As allowances, they outlast any deletion of history or data."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, delete

from kaijudex.actor import Actor
from kaijudex.rules.invasion.defenders import MONSTERS_PER_MEMBER
from kaijudex.rules.invasion.pay import PAID_INVASIONS_A_DAY, PRIZES_A_DAY
from kaijudex.rules.invasion.state import Front
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.storage import allowances, servers
from kaijudex.storage.allowances import Allowance
from kaijudex_db.models import AllowanceUse

_PAID = "invasion"


def sends(actor: Actor, front: Front) -> Allowance:
    return Allowance(actor, _sends_in(front.id), MONSTERS_PER_MEMBER, front.deadline)


def paid_invasions(db: Connection, actor: Actor) -> Allowance:
    settings = servers.settings_of(db, actor.server_id)
    return allowances.per_day(actor, settings, _PAID, PAID_INVASIONS_A_DAY)


def prizes(actor: Actor, settings: ServerSettings) -> Allowance:
    return allowances.per_day(actor, settings, "prize", PRIZES_A_DAY)


def clear_sends(db: Connection, server_id: int, invasion_id: int) -> None:
    db.execute(delete(AllowanceUse).filter_by(server_id=server_id, kind=_sends_in(invasion_id)))


def give_back_paid_invasion(
    db: Connection, server_id: int, user_ids: Collection[int], now: datetime
) -> None:
    """One invasion is open at a time, so a use that still counts was for that one."""
    db.execute(
        delete(AllowanceUse).where(
            AllowanceUse.server_id == server_id,
            AllowanceUse.user_id.in_(user_ids),
            AllowanceUse.kind.startswith(f"{_PAID}:"),
            AllowanceUse.expires_at > now,
        )
    )


def _sends_in(invasion_id: int) -> str:
    return f"send:{invasion_id}"
