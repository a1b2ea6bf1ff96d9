"""Letting a request in, before any work is done for it."""

from dataclasses import replace

from sqlalchemy import Connection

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
    # The interaction's one receipt is left for the change that follows.
    with store.writing_once(replace(actor, interaction_id=None)) as db:
        _use(db, uploads, "battles and imports")


def count_costly(store: Store, actor: Actor) -> None:
    costly = allowances.per_minute(actor, "costly", COSTLY_PER_MINUTE)
    with store.writing_locked(actor.server_id) as db:
        _use(db, costly, "long searches, exports and large files")


def _use(db: Connection, allowance: Allowance, what: str) -> None:
    if not allowance.use(db):
        raise Refusal(
            f"You have reached the limit of {allowance.limit} {what} a minute. "
            "Try again in a minute."
        )
