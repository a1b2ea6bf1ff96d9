"""What every request's transaction checks first."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.settings import AUTO
from kaijudex.storage import pokedex
from kaijudex.storage.invasion import OVERDUE
from kaijudex_db.models import Block, Pokedex, Server

_IS_BLOCKED = exists().where(
    Block.server_id == bindparam("server_id"), Block.user_id == bindparam("user_id")
)
_STANDING = (
    select(
        Server.quiet.label("is_quiet"),
        Server.language,
        _IS_BLOCKED.label("is_blocked"),
        OVERDUE.exists().label("has_overdue_invasion"),
        Pokedex.id,
        Pokedex.digest,
    )
    .outerjoin_from(Server, Pokedex, pokedex.IS_IN_USE)
    .where(Server.id == bindparam("server_id"))
)
_LOCK = select(Server.id).where(Server.id == bindparam("server_id")).with_for_update()


class Standing(NamedTuple):
    """How things stand for one member in one server."""

    is_known: bool = False
    """Whether the server has a row yet."""
    is_quiet: bool = False
    language: str = AUTO
    is_blocked: bool = False
    has_overdue_invasion: bool = False


def take_turn(db: Connection, server_id: int) -> bool:
    """Locks the server's row. Returns False if it has none yet."""
    return db.scalar(_LOCK, {"server_id": server_id}) is not None


def look(db: Connection, actor: Actor, *, lock: bool = False) -> Standing:
    """Reads a member's standing. With `lock`, it first takes the server's turn to write."""
    # On PostgreSQL, a statement that waits for a lock still sees other tables as they were when it
    # began, so the lock has a statement of its own. On SQLite, the transaction is the lock.
    if lock and db.dialect.name != "sqlite" and not take_turn(db, actor.server_id):
        return Standing()
    if (row := db.execute(_STANDING, {**actor.ids, "now": actor.now}).first()) is None:
        return Standing()
    pokedex.note_in_use(db, actor.server_id, row.id, row.digest)
    return Standing(True, row.is_quiet, row.language, row.is_blocked, row.has_overdue_invasion)


def admit(actor: Actor, standing: Standing, *, even_if_blocked: bool) -> None:
    actor.admission.is_quiet = standing.is_quiet
    # A manager could lift the block anyway.
    if standing.is_blocked and not (even_if_blocked or actor.is_manager):
        raise Refusal(
            _(
                "This server's managers have blocked you from Kaijudex here. "
                "Ask one of them about it."
            ),
            NextStep(lazy("You can still get your data with {command}."), "privacy export"),
        )
