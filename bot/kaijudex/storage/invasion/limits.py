"""A member's limits in invasions. As allowances, they outlast any deletion of history or data."""

from sqlalchemy import Connection, delete

from kaijudex.actor import Actor
from kaijudex.rules.invasion.defenders import MONSTERS_PER_MEMBER
from kaijudex.rules.invasion.pay import PAID_INVASIONS_A_DAY, PRIZES_A_DAY
from kaijudex.rules.invasion.state import Front
from kaijudex.rules.server_settings import ServerSettings
from kaijudex.storage import allowances, servers
from kaijudex.storage.allowances import Allowance
from kaijudex_db.models import AllowanceUse


def sends(actor: Actor, front: Front) -> Allowance:
    return Allowance(actor, _sends_in(front.id), MONSTERS_PER_MEMBER, front.deadline)


def paid_invasions(db: Connection, actor: Actor) -> Allowance:
    settings = servers.settings_of(db, actor.server_id)
    return allowances.per_day(actor, settings, "invasion", PAID_INVASIONS_A_DAY)


def prizes(actor: Actor, settings: ServerSettings) -> Allowance:
    return allowances.per_day(actor, settings, "prize", PRIZES_A_DAY)


def clear_sends(db: Connection, server_id: int, invasion_id: int) -> None:
    db.execute(delete(AllowanceUse).filter_by(server_id=server_id, kind=_sends_in(invasion_id)))


def _sends_in(invasion_id: int) -> str:
    return f"send:{invasion_id}"
