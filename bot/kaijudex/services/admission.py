"""Letting a request in, before any work is done for it."""

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.storage import allowances
from kaijudex.storage.allowances import Allowance
from kaijudex.storage.store import Store

COSTLY_PER_MINUTE = 20


def admit(store: Store, actor: Actor, *, even_if_blocked: bool = False) -> None:
    """Pass the gate, for a request that needs nothing else from the database."""
    with store.reading(actor, even_if_blocked=even_if_blocked):
        pass


def count_upload(store: Store, actor: Actor) -> None:
    """Counted before the download, so that a file that is then refused counts too."""
    uploads = allowances.per_minute(actor, "upload", store.settings.uploads_per_minute)
    _count(store, uploads, "battles and imports")


def count_costly(store: Store, actor: Actor) -> None:
    costly = allowances.per_minute(actor, "costly", COSTLY_PER_MINUTE)
    _count(store, costly, "long searches, exports and large files")


def _count(store: Store, allowance: Allowance, what: str) -> None:
    with store.writing_locked(allowance.actor.server_id) as db:
        if not allowance.use(db):
            raise Refusal(
                f"You have reached the limit of {allowance.limit} {what} a minute. "
                "Try again in a minute."
            )
