"""Limits on how often a member may do something.

They live in the database, so races, restarts and deleting one's data do not reset them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from kaijudex.actor import Actor
from kaijudex.rules.settings import LONGEST_DAY, ServerSettings
from kaijudex_db.models import AllowanceUse

_ADD_USE = insert(AllowanceUse)
_STILL_COUNTS = AllowanceUse.expires_at > bindparam("now")
_USES = select(func.count().filter(_STILL_COUNTS), func.max(AllowanceUse.expires_at)).where(
    AllowanceUse.server_id == bindparam("server_id"),
    AllowanceUse.user_id == bindparam("user_id"),
    AllowanceUse.kind == bindparam("kind"),
)


class Kind(StrEnum):
    """What a row of `allowance_uses` counts. The values are stored."""

    # For a minute:
    UPLOAD = "upload"
    COSTLY_WORK = "costly"
    # For the server's day:
    CATCH = "catch"
    GIVE_UP = "give_up"
    REWARDED_FIGHT = "rewarded_fight"
    REWARDED_INVASION = "invasion"
    PRIZE = "prize"
    TRADE = "trade"
    TRADE_OFFER = "trade_offer"
    SIGHTING = "sighting"  # The server's own, under the user id 0.
    # For the server's day, `about` the member who is pinged:
    CHALLENGE_PING = "challenge_ping"
    TRADE_PING = "trade_ping"
    # Until it ends, `about` an invasion or a sighting:
    MONSTER_SENT = "send"
    SIGHTING_TRY = "sighting-try"
    SIGHTING_CATCH = "sighting-catch"
    # No limit, but a mark of the members who size the daily invasion:
    RECENT_STRIKE = "struck"

    def about(self, id: int) -> str:
        """Narrows the kind to one member, invasion or sighting."""
        return f"{self}:{id}"


@dataclass(frozen=True)
class Allowance:
    """One member's limit on one thing."""

    actor: Actor
    kind: str
    """A `Kind`, perhaps `about` something."""
    limit: int
    until: datetime | Callable[[datetime, datetime | None], datetime]
    """When a use that is made now expires, or a function of now and the latest use's expiry."""

    def left(self, db: Connection) -> int:
        """Counts the uses that are left."""
        return self._look(db)[0]

    def renews_at(self, db: Connection) -> datetime:
        """Returns when a use that is made now comes back."""
        return self._look(db)[1]

    def use(self, db: Connection) -> bool:
        """Uses one, or returns False if none is left."""
        left, expires_at = self._look(db)
        if left:
            self.record_use(db, expires_at)
        return bool(left)

    def record_use(self, db: Connection, expires_at: datetime | None = None) -> None:
        """Uses one, for a caller that has seen in this transaction that one is left."""
        use = {"kind": self.kind, "expires_at": expires_at or self.renews_at(db)}
        db.execute(_ADD_USE, {**self.actor.ids, **use})

    def give_back(self, db: Connection) -> None:
        """Forgets the latest use, if it still counts."""
        use = _USES.with_only_columns(func.max(AllowanceUse.id)).where(_STILL_COUNTS)
        is_it = AllowanceUse.id == use.correlate(None).scalar_subquery()
        db.execute(delete(AllowanceUse).where(is_it), self._parameters)

    def _look(self, db: Connection) -> tuple[int, datetime]:
        used, last = db.execute(_USES, self._parameters).one()
        until = self.until(self.actor.now, last) if callable(self.until) else self.until
        return max(self.limit - used, 0), until

    @property
    def _parameters(self) -> dict[str, object]:
        return {**self.actor.ids, "kind": self.kind, "now": self.actor.now}


def per_day(actor: Actor, settings: ServerSettings, kind: str, limit: int) -> Allowance:
    """Makes a daily limit. No change of time zone renews it early."""
    return Allowance(actor, kind, limit, settings.renewal)


def catches(actor: Actor, settings: ServerSettings) -> Allowance:
    return per_day(actor, settings, Kind.CATCH, settings.catches)


def per_minute(actor: Actor, kind: Kind, limit: int) -> Allowance:
    return Allowance(actor, kind, limit, actor.now + timedelta(minutes=1))


def sweep(db: Connection, now: datetime) -> None:
    """Deletes expired uses. A daily one stays a day more, since it sets the next one's expiry."""
    is_brief = AllowanceUse.kind.in_([Kind.UPLOAD, Kind.COSTLY_WORK])
    is_old = AllowanceUse.expires_at <= now - LONGEST_DAY
    db.execute(delete(AllowanceUse).where(AllowanceUse.expires_at <= now, is_brief | is_old))
