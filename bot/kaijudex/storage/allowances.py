"""Limits on how often a member may do something.

They live in the database, so races, restarts and deleting one's data do not reset them.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import Connection, Text, bindparam, delete, func, insert, select

from kaijudex.actor import Actor
from kaijudex.rules.server_settings import ServerSettings
from kaijudex_db.models import AllowanceUse

_ADD_USE = insert(AllowanceUse)
_USES = select(func.count()).where(
    AllowanceUse.server_id == bindparam("server_id"),
    AllowanceUse.user_id == bindparam("user_id"),
    # Releases up to 1.1 stored a daily kind with its date, as in `catch:2026-12-26`.
    (AllowanceUse.kind + ":").startswith(bindparam("kind", type_=Text) + ":"),
    AllowanceUse.expires_at > bindparam("now"),
)
_FIRST_EXPIRY = _USES.with_only_columns(func.min(AllowanceUse.expires_at))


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
    """One member's limit on one thing. A use that is made now counts until `expires_at`."""

    actor: Actor
    kind: str
    """A `Kind`, perhaps `about` something."""
    limit: int
    expires_at: datetime

    def left(self, db: Connection) -> int:
        """Counts the uses that are left."""
        return max(self.limit - db.execute(_USES, self._parameters).scalar_one(), 0)

    def renews_at(self, db: Connection) -> datetime:
        """Returns when the next use comes back."""
        return db.scalar(_FIRST_EXPIRY, self._parameters) or self.expires_at

    def use(self, db: Connection) -> bool:
        """Uses one, or returns False if none is left."""
        if not self.left(db):
            return False
        self.record_use(db)
        return True

    def record_use(self, db: Connection) -> None:
        """Uses one, for a caller that has seen in this transaction that one is left."""
        db.execute(_ADD_USE, {**self.actor.ids, "kind": self.kind, "expires_at": self.expires_at})

    def give_back(self, db: Connection) -> None:
        """Forgets the uses that still count."""
        uses = _USES.with_only_columns(AllowanceUse.id).correlate(None)
        db.execute(delete(AllowanceUse).where(AllowanceUse.id.in_(uses)), self._parameters)

    @property
    def _parameters(self) -> dict[str, object]:
        return {**self.actor.ids, "kind": self.kind, "now": self.actor.now}


def per_day(actor: Actor, settings: ServerSettings, kind: str, limit: int) -> Allowance:
    """Makes a daily limit. A use counts until its day ends, even if the time zone changes."""
    return Allowance(actor, kind, limit, settings.end_of(settings.day_of(actor.now)))


def catches(actor: Actor, settings: ServerSettings) -> Allowance:
    return per_day(actor, settings, Kind.CATCH, settings.catches)


def per_minute(actor: Actor, kind: Kind, limit: int) -> Allowance:
    return Allowance(actor, kind, limit, actor.now + timedelta(minutes=1))
