"""Letting a request in, before any work is done for it."""

from dataclasses import replace
from datetime import timedelta

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _, ngettext
from kaijudex.storage.allowances import Allowance, Kind
from kaijudex.storage.store import Store

COSTLY_PER_MINUTE = 20
_MINUTE = timedelta(minutes=1)


def admit(store: Store, actor: Actor, *, even_if_blocked: bool = False) -> None:
    """Passes the gate, for a request that needs nothing else from the database."""
    with store.reading(actor, even_if_blocked=even_if_blocked):
        pass


def count_upload(store: Store, actor: Actor) -> None:
    """Counts an upload before it is downloaded, so that a refused file counts too."""
    limit = store.settings.uploads_per_minute
    # The interaction's one receipt is left for the change that follows.
    with store.writing_once(replace(actor, interaction_id=None)) as db:
        if not Allowance(db, actor, Kind.UPLOAD, limit, actor.now + _MINUTE).use():
            raise Refusal(
                ngettext(
                    "You have reached the limit of {count} battle or import a minute. "
                    "Try again in a minute.",
                    "You have reached the limit of {count} battles and imports a minute. "
                    "Try again in a minute.",
                    limit,
                )
            )


def count_costly(store: Store, actor: Actor) -> None:
    with store.writing_locked(actor.server_id) as db:
        if not Allowance(db, actor, Kind.COSTLY_WORK, COSTLY_PER_MINUTE, actor.now + _MINUTE).use():
            raise Refusal(
                _(
                    "You have reached the limit of {limit} long searches, exports and "
                    "large files a minute. Try again in a minute.",
                    limit=COSTLY_PER_MINUTE,
                )
            )
