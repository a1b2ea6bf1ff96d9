"""Limits on how often a member may do something. They live in the database, so races,
restarts and deleting one's data do not reset them."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from sqlalchemy import Connection, bindparam, func, insert, select

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.storage.store import Store
from kaijudex_db.models import AllowanceUse

CATCHES_A_DAY = 3
RESULTS_A_DAY = 5

_ADD_USE = insert(AllowanceUse)
_USED = select(func.count()).where(
    AllowanceUse.server_id == bindparam("server_id"),
    AllowanceUse.user_id == bindparam("user_id"),
    AllowanceUse.kind == bindparam("kind"),
    AllowanceUse.expires_at > bindparam("now"),
)


@dataclass(frozen=True)
class Allowance:
    actor: Actor
    kind: str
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


def catches(actor: Actor) -> Allowance:
    return _daily(actor, "catch", CATCHES_A_DAY)


def results(actor: Actor) -> Allowance:
    return _daily(actor, "result", RESULTS_A_DAY)


def check_upload_rate(store: Store, actor: Actor) -> None:
    """Refuse before any download. `count_upload` has the last word."""
    with store.reading() as db:
        if not (uploads := _uploads(store, actor)).left(db):
            raise _too_fast(uploads)


def count_upload(db: Connection, store: Store, actor: Actor) -> None:
    is_from_discord = actor.interaction_id is not None
    if is_from_discord and not (uploads := _uploads(store, actor)).use(db):
        raise _too_fast(uploads)


def _daily(actor: Actor, kind: str, limit: int) -> Allowance:
    day = actor.now.astimezone(UTC).date()
    midnight = datetime.combine(day + timedelta(days=1), time(), UTC)
    return Allowance(actor, f"{kind}:{day}", limit, midnight)


def _uploads(store: Store, actor: Actor) -> Allowance:
    renews_at = actor.now + timedelta(minutes=1)
    return Allowance(actor, "upload", store.settings.uploads_per_minute, renews_at)


def _too_fast(uploads: Allowance) -> Refusal:
    return Refusal(
        f"You have reached the limit of {uploads.limit} battles and imports a minute. "
        "Try again in a minute."
    )
