"""The one place where use cases' transactions begin and commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, bindparam, exc, insert, select, text

from kaijudex.actor import Actor
from kaijudex.errors import AlreadyHandled, Unavailable
from kaijudex.settings import Settings
from kaijudex.storage import connection
from kaijudex.storage.pokedex import cache
from kaijudex_db.models import Receipt, Server

P = ParamSpec("P")
T = TypeVar("T")
Service = Callable[Concatenate["Store", Actor, P], T]

# Discord's token for an interaction dies after 15 minutes.
_RECEIPT_LIFE = timedelta(hours=1)

_LOCK_SERVER = select(Server.id).where(Server.id == bindparam("id")).with_for_update()
_ADD_SERVER = text("INSERT INTO servers (id) VALUES (:id) ON CONFLICT DO NOTHING")
_ADD_RECEIPT = insert(Receipt)


class Store:
    """The database, the host's limits and the Pokédex cache. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = connection.database_for(settings)
        self.pokedexes = cache.PokedexCache()

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _outages_as_refusals(), self.database.reading() as db:
            yield db

    @contextmanager
    def writing_locked(self, server_id: int) -> Iterator[Connection]:
        """Changes to one server take turns, across threads and processes.

        With a single lock, taken first, every read in the block is current and no two
        transactions can deadlock.
        """
        with _outages_as_refusals(), self.database.writing() as db:
            while db.scalar(_LOCK_SERVER, {"id": server_id}) is None:
                db.execute(_ADD_SERVER, {"id": server_id})
            yield db

    @contextmanager
    def writing_unlocked(self) -> Iterator[Connection]:
        """For deleting what has expired, which takes no server's turn."""
        with _outages_as_refusals(), self.database.writing() as db:
            yield db

    @contextmanager
    def writing_once(self, actor: Actor) -> Iterator[Connection]:
        """The change that an interaction asks for. It happens once, however often delivered."""
        with self.writing_locked(actor.server_id) as db:
            if actor.interaction_id is not None:
                receipt = {
                    "interaction_id": actor.interaction_id,
                    "expires_at": actor.now + _RECEIPT_LIFE,
                }
                try:
                    db.execute(_ADD_RECEIPT, receipt)
                except exc.IntegrityError:
                    raise AlreadyHandled("That is already done.") from None
            yield db


@contextmanager
def _outages_as_refusals() -> Iterator[None]:
    try:
        yield
    except connection.DATABASE_ERRORS as error:
        if not connection.is_outage(error):
            raise
        refusal = Unavailable("I cannot use my database right now. Try again in a minute.")
        refusal.add_note(connection.cause_of(error))  # For the host's eyes.
        raise refusal from None
