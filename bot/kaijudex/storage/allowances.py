"""Limits on how often a member may do something.

They live in the database, so races, restarts and deleting one's data do not reset them.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.storage.servers import settings_of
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
    REWARDED_FIGHT = "rewarded_fight"
    REWARDED_INVASION = "invasion"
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
    """One member's limit on one thing, within a transaction."""

    db: Connection
    actor: Actor
    kind: str
    """A `Kind`, perhaps `about` something."""
    limit: int
    until: datetime | None = None
    """When a use expires. By default, that is at the end of the server's day."""

    def left(self) -> int:
        """Counts the uses that are left."""
        return self._look()[0]

    def renews_at(self) -> datetime:
        """Returns when a use that is made now comes back."""
        return self._look()[1]

    def use(self) -> bool:
        """Uses one, or returns False if none is left."""
        left, expires_at = self._look()
        if left:
            use = {"kind": self.kind, "expires_at": expires_at}
            self.db.execute(_ADD_USE, self.actor.ids | use)
        return bool(left)

    def use_or_refuse(self, cause: str, step: NextStep | None = None) -> None:
        """Uses one, or refuses with the cause and the time at which one comes back."""
        if not self.use():
            raise Refusal(cause, step, self.renews_at())

    def give_back(self) -> None:
        """Forgets the latest use, if it still counts."""
        use = _USES.with_only_columns(func.max(AllowanceUse.id)).where(_STILL_COUNTS)
        is_it = AllowanceUse.id == use.correlate(None).scalar_subquery()
        self.db.execute(delete(AllowanceUse).where(is_it), self._parameters)

    def _look(self) -> tuple[int, datetime]:
        db, actor = self.db, self.actor
        used, last = db.execute(_USES, self._parameters).one()
        until = self.until or settings_of(db, actor.server_id).renewal(actor.now, last)
        return max(self.limit - used, 0), until

    @property
    def _parameters(self) -> dict[str, object]:
        return {**self.actor.ids, "kind": self.kind, "now": self.actor.now}
