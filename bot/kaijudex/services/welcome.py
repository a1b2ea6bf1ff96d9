"""Deciding which invitations get a welcome. Each is known by the time at which the bot joined."""

from datetime import datetime, timedelta

from sqlalchemy import exists, select, update

from kaijudex.actor import LOCAL
from kaijudex.storage.store import Store, session_on
from kaijudex_db.models import DatabaseId, Server

OWED_FOR = timedelta(days=7)
"""How long an invitation waits for a bot that is off."""


def note_start(store: Store, now: datetime) -> None:
    """Rules out welcoming the servers that were in use before the bot had a welcome."""
    with store.writing_unlocked() as db:
        was_in_use = db.scalar(select(exists().where(Server.id != LOCAL)))
        first_start = update(DatabaseId).filter_by(welcomes_from=None)
        db.execute(first_start.values(welcomes_from=now if was_in_use else now - OWED_FOR))


def claim(store: Store, server_id: int, joined_at: datetime) -> str | None:
    """Takes an invitation's one welcome. Returns the server's language setting, if it was owed.

    This is stored before the post, so a crash may lose a welcome but never repeats one.
    """
    with store.writing_locked(server_id) as db, session_on(db) as session:
        server = session.get_one(Server, server_id)
        earliest = db.scalar(select(DatabaseId.welcomes_from))
        if earliest and joined_at < earliest:
            return None
        if server.welcomed_for and joined_at <= server.welcomed_for:
            return None
        server.welcomed_for = joined_at
        return server.language
