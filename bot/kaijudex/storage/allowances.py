"""Limits on how often a member may do something.

They live in the database, so races, restarts and deleting one's data do not reset them.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, func, insert, select

from kaijudex.actor import Actor
from kaijudex.rules.server_settings import ServerSettings
from kaijudex_db.models import AllowanceUse

_ADD_USE = insert(AllowanceUse)
_USED = select(func.count()).where(
    AllowanceUse.server_id == bindparam("server_id"),
    AllowanceUse.user_id == bindparam("user_id"),
    AllowanceUse.kind == bindparam("kind"),
    AllowanceUse.expires_at > bindparam("now"),
)


@dataclass(frozen=True)
class Allowance:
    """One member's limit on one thing. Each use counts until `renews_at`."""

    actor: Actor
    kind: str
    """Stored with each use, so it never changes."""
    limit: int
    renews_at: datetime

    def left(self, db: Connection) -> int:
        parameters = {**self.actor.ids, "kind": self.kind, "now": self.actor.now}
        return max(self.limit - db.execute(_USED, parameters).scalar_one(), 0)

    def use(self, db: Connection) -> bool:
        """Use one if any is left."""
        if not self.left(db):
            return False
        use = {**self.actor.ids, "kind": self.kind, "expires_at": self.renews_at}
        db.execute(_ADD_USE, use)
        return True


def per_day(actor: Actor, settings: ServerSettings, kind: str, limit: int) -> Allowance:
    """It renews when the server's day ends."""
    day = settings.day_of(actor.now)
    return Allowance(actor, f"{kind}:{day}", limit, settings.end_of(day))


def per_minute(actor: Actor, kind: str, limit: int) -> Allowance:
    return Allowance(actor, kind, limit, actor.now + timedelta(minutes=1))
