"""The one place where use cases' transactions begin and commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, exc, insert, select, text
from sqlalchemy.orm import Session

from kaijudex.actor import Actor
from kaijudex.errors import AlreadyHandled, Unavailable
from kaijudex.language import _
from kaijudex.rules.settings import AUTO
from kaijudex.settings import Settings
from kaijudex.storage import connection, gate
from kaijudex_db.models import Receipt, Server

P = ParamSpec("P")
T = TypeVar("T")
Service = Callable[Concatenate["Store", Actor, P], T]

# Discord's token for an interaction dies after 15 minutes.
_RECEIPT_LIFE = timedelta(hours=1)

_ADD_SERVER = text("INSERT INTO servers (id) VALUES (:id) ON CONFLICT DO NOTHING")
_ADD_RECEIPT = insert(Receipt)


class Store:
    """The database and the host's limits. Safe to share. `services.open_store` makes one.

    A member's request uses `reading` or `writing_once`. Both pass the gate, which refuses a blocked
    member, and both first settle an overdue invasion. That has a transaction of its own, so it
    stands even if the request is then refused.
    """

    def __init__(
        self, settings: Settings, settle_overdue: Callable[[Connection, int, datetime], None]
    ) -> None:
        self._settle_overdue = settle_overdue
        self.settings = settings
        self.database = connection.database_for(settings)
        self.fixed_languages: dict[int, str] = {}
        """By server, so that text written before the gate has it too. The gate renews it."""

    def load_languages(self) -> None:
        fixed = select(Server.id, Server.language).where(Server.language != AUTO)
        with self.reading_ungated() as db:
            self.fixed_languages = dict(db.execute(fixed).all())

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def reading(self, actor: Actor, *, even_if_blocked: bool = False) -> Iterator[Connection]:
        """Opens a member's view of one moment."""
        with self.reading_ungated() as db:
            standing = gate.Standing() if actor.is_autocomplete else self._look(db, actor)
            is_let_in = even_if_blocked or actor.admission.has_stored
            gate.admit(actor, standing, even_if_blocked=is_let_in)
            if not standing.has_overdue_invasion:
                yield db
                return
        with self.writing_locked(actor.server_id) as db:
            self._settle_overdue(db, actor.server_id, actor.now)
        with self.reading_ungated() as db:
            yield db

    @contextmanager
    def writing_once(self, actor: Actor, *, even_if_blocked: bool = False) -> Iterator[Connection]:
        """Opens an interaction's change, which happens once, however often it is delivered."""
        while True:
            with self.writing_unlocked() as db:
                while not (standing := self._look(db, actor, lock=True)).is_known:
                    db.execute(_ADD_SERVER, {"id": actor.server_id})
                gate.admit(actor, standing, even_if_blocked=even_if_blocked)
                if not standing.has_overdue_invasion:
                    _add_receipt(db, actor)
                    yield db
                    return
                self._settle_overdue(db, actor.server_id, actor.now)

    @contextmanager
    def writing_locked(self, server_id: int) -> Iterator[Connection]:
        """Opens a change in the server's turn, which it waits for across threads and processes.

        With a single lock, taken first, every read in the block is current and no two
        transactions can deadlock.
        """
        with self.writing_unlocked() as db:
            while not gate.take_turn(db, server_id):
                db.execute(_ADD_SERVER, {"id": server_id})
            yield db

    @contextmanager
    def writing_unlocked(self) -> Iterator[Connection]:
        """Opens a change that takes no server's turn, for rows that no request reads."""
        with _outages_as_refusals(), self.database.writing() as db:
            yield db

    @contextmanager
    def reading_ungated(self) -> Iterator[Connection]:
        """Opens a view for work that is no member's, such as upkeep and the schedule."""
        with _outages_as_refusals(), self.database.reading() as db:
            yield db

    def _look(self, db: Connection, actor: Actor, *, lock: bool = False) -> gate.Standing:
        standing = gate.look(db, actor, lock=lock)
        if standing.language == AUTO:
            self.fixed_languages.pop(actor.server_id, None)
        else:
            self.fixed_languages[actor.server_id] = standing.language
        return standing


@contextmanager
def session_on(db: Connection) -> Iterator[Session]:
    """Opens an ORM session whose changes join the connection's transaction."""
    with Session(db, join_transaction_mode="rollback_only") as session:
        yield session
        session.flush()


def _add_receipt(db: Connection, actor: Actor) -> None:
    if actor.interaction_id is not None:
        receipt = {"interaction_id": actor.interaction_id, "expires_at": actor.now + _RECEIPT_LIFE}
        try:
            db.execute(_ADD_RECEIPT, receipt)
        except exc.IntegrityError:
            raise AlreadyHandled(_("That is already done.")) from None
        actor.admission.has_stored = True


@contextmanager
def _outages_as_refusals() -> Iterator[None]:
    try:
        yield
    except connection.DATABASE_ERRORS as error:
        if not connection.is_outage(error):
            raise
        refusal = Unavailable(_("I cannot use my database right now. Try again in a minute."))
        refusal.add_note(connection.cause_of(error))  # For the host's eyes.
        raise refusal from None
