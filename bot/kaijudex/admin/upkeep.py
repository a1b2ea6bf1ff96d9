"""The host's view across servers, and clearing out what has expired."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, exists, func, insert, or_, select, update

from kaijudex.actor import LOCAL
from kaijudex.admin import schema
from kaijudex.errors import Refusal, Unavailable
from kaijudex.rules.settings import LONGEST_DAY
from kaijudex.storage import art
from kaijudex.storage.allowances import Kind
from kaijudex.storage.store import Store
from kaijudex_db import models
from kaijudex_db.models import AllowanceUse, Server

_EXPIRING = (
    *(models.Receipt, models.Challenge, models.Trade, models.Sighting),
    *(models.ImportPreview, models.KeptWorld, models.DepartedArt),
)
_FULL_DISK_MEMORY_SECONDS = 60


@dataclass(frozen=True)
class ServerSummary:
    id: int
    battles: int
    battle_bytes: int
    monsters: int
    has_own_pokedex: bool
    bot_removed_at: datetime | None


def list_servers(store: Store) -> list[ServerSummary]:
    battles, monsters, pokedexes = (
        select(func.count()).where(table.server_id == Server.id).scalar_subquery()
        for table in (models.Battle, models.Monster, models.Pokedex)
    )
    query = select(
        Server.id, battles, Server.battle_bytes, monsters, pokedexes > 0, Server.bot_removed_at
    )
    with store.reading_ungated() as db:
        return [ServerSummary(*row) for row in db.execute(query.order_by(Server.id))]


def note_bot_removed(store: Store, server_id: int, at: datetime | None) -> None:
    """Records that a server has removed the bot, or with None, that it has the bot again."""
    with store.writing_unlocked() as db:
        db.execute(update(Server).filter_by(id=server_id).values(bot_removed_at=at))


def check_where_the_bot_is(
    store: Store, joined: Collection[int], is_on_our_shards: Callable[[int], bool], now: datetime
) -> None:
    """Records the removals and returns that happened while the bot was off."""
    # Direct messages are stored as a server too, but hold no channel and no other member's rows.
    others_rows = (
        exists().where(table.c.server_id == Server.id, table.c.user_id != Server.id)
        for table in Server.metadata.tables.values()
        if "server_id" in table.c and "user_id" in table.c
    )
    is_a_server = or_(Server.home_channel_id.is_not(None), *others_rows)
    stored = select(Server.id, Server.bot_removed_at, is_a_server).where(Server.id != LOCAL)
    with store.reading_ungated() as db:
        servers = db.execute(stored).all()
    for id, removed_at, is_server in servers:
        if removed_at and id in joined:
            note_bot_removed(store, id, None)
        elif is_server and not removed_at and id not in joined and is_on_our_shards(id):
            note_bot_removed(store, id, now)


def remove_server(store: Store, server_id: int) -> None:
    """Deletes everything of one server's. The other tables cascade from its row."""
    with store.reading_ungated() as db:
        if db.scalar(select(Server.id).filter_by(id=server_id)) is None:
            raise Refusal(f"Nothing is stored for server {server_id}. See: kaijudex server list")
    with store.writing_locked(server_id) as db:
        db.execute(delete(Server).filter_by(id=server_id))


def sweep(store: Store, now: datetime) -> None:
    """Deletes expired rows. They are already ignored, so no rule depends on when this runs."""
    for table in _EXPIRING:
        with store.writing_unlocked() as db:
            db.execute(delete(table).where(table.expires_at <= now))
    art.sweep(store)
    # A daily limit's use stays a day more, since it sets the next one's expiry.
    is_brief = AllowanceUse.kind.in_([Kind.UPLOAD, Kind.COSTLY_WORK])
    is_old = AllowanceUse.expires_at <= now - LONGEST_DAY
    with store.writing_unlocked() as db:
        db.execute(delete(AllowanceUse).where(AllowanceUse.expires_at <= now, is_brief | is_old))


def check_database(store: Store, now: datetime) -> None:
    """Tries a write that leaves no trace, and raises `Unavailable` if it fails."""
    # A full disk may still have room for a row as small as this one.
    if time.monotonic() - store.database.was_full_at < _FULL_DISK_MEMORY_SECONDS:
        raise Unavailable("The database's disk was full a moment ago.")
    with schema.explained_to_the_host(store.database), store.database.writing() as db:
        db.execute(insert(models.Receipt).values(interaction_id=0, expires_at=now))
        db.execute(delete(models.Receipt).filter_by(interaction_id=0))
