"""Writing and deleting whole Pokédexes without holding up other servers.

A new Pokédex is staged in short transactions, while no server uses it. One more switches a server
to it, and the old one is then deleted in short transactions too. A Pokédex that no server uses has
a time after which it may be deleted, so a sweep finishes whatever a killed process left.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import Connection, delete, insert, or_, select, update

from kaijudex.actor import Actor
from kaijudex.errors import Unavailable
from kaijudex.rules.own_types import PlaysAs
from kaijudex.rules.species import Species
from kaijudex.storage import scores
from kaijudex.storage.pokedex import art
from kaijudex.storage.pokedex.reading import in_use
from kaijudex.storage.pokedex.rows import inserts_for, new_digest
from kaijudex.storage.store import Store
from kaijudex_db.models.pokedex import Pokedex, Pokemon, SearchKey, TypeCount
from kaijudex_db.models.scores import Score

BATCH_SECONDS = 0.3
# A writer that waits for SQLite does not queue. It tries again every 100 ms, so it is only sure
# to get in if the pause is longer than that.
PAUSE_SECONDS = 0.12
LEASE = timedelta(minutes=1)
"""How long after its last batch an import counts as dead."""

_DISCARDED = {
    "server_id": None,
    "staged_for": None,
    "discard_at": datetime(1970, 1, 1, tzinfo=UTC),
}
# The large tables, with a key and how many of it one statement deletes. Habitats go by cascade.
_DELETED_IN_STEPS: list[tuple[Any, Any, int]] = [
    (Pokemon, Pokemon.number, 50),
    (SearchKey, SearchKey.spelling, 2000),
    (TypeCount, TypeCount.continent_number, 2000),
]


@contextmanager
def staged(
    store: Store, actor: Actor, species: Sequence[Species], plays_as: PlaysAs | None = None
) -> Iterator[int]:
    """Write a Pokédex that nobody uses yet, and give its id. Any failure leaves it to `sweep`."""
    started, inserts = time.monotonic(), inserts_for(species)

    def lease_end() -> datetime:
        return actor.now + timedelta(seconds=time.monotonic() - started) + LEASE

    new = insert(Pokedex).values(digest=new_digest(), size=len(species), staged_for=actor.server_id)
    new = new.values(plays_as=plays_as or {})
    with store.writing_unlocked() as db:
        id = db.execute(new.values(discard_at=lease_end()).returning(Pokedex.id)).scalar_one()
    while_staged = update(Pokedex).filter_by(id=id, staged_for=actor.server_id)

    def write(db: Connection) -> Iterator[None]:
        if db.execute(while_staged.values(discard_at=lease_end())).rowcount:
            for statement in inserts:
                statement.run(db, id)
                yield

    try:
        _in_batches(store, write)
        yield id
    except BaseException:
        with suppress(Unavailable), store.writing_unlocked() as db:
            db.execute(while_staged.values(_DISCARDED))
        raise


def switch(db: Connection, server_id: int, staged_id: int | None) -> bool:
    """Have the server use a staged Pokédex, or with None the bundled one. False if it is gone."""
    if staged_id:
        claim = update(Pokedex).filter_by(id=staged_id, staged_for=server_id)
        if not db.execute(claim.values(staged_for=None)).rowcount:
            return False
    discard_all_of(db, server_id)
    if staged_id:
        db.execute(
            update(Pokedex).filter_by(id=staged_id).values(server_id=server_id, discard_at=None)
        )
    art.keep_for(db, server_id, staged_id)
    scores.recount_species(db, in_use(db, server_id).id, Score.server_id == server_id)
    return True


def discard_all_of(db: Connection, server_id: int) -> None:
    """Leave the server's own Pokédex to `sweep`, and any import that was to replace it."""
    theirs = or_(Pokedex.server_id == server_id, Pokedex.staged_for == server_id)
    db.execute(update(Pokedex).where(theirs).values(_DISCARDED))


def sweep(store: Store, now: datetime) -> None:
    """Delete the Pokédexes that were discarded, those whose import died, and unwanted art."""
    with store.reading_ungated() as db:
        due = db.scalars(select(Pokedex.id).where(Pokedex.discard_at <= now)).all()
        has_unwanted_art = art.has_unwanted(db)
    for id in due:
        _in_batches(store, partial(_delete, id, now))
    if has_unwanted_art:
        _in_batches(store, art.delete_unwanted)


def _delete(id: int, now: datetime, db: Connection) -> Iterator[None]:
    # Marking it first stops an import that had only stalled, and makes other sweeps wait.
    if_due = update(Pokedex).where(Pokedex.id == id, Pokedex.discard_at <= now)
    if db.execute(if_due.values(_DISCARDED)).rowcount:
        for table, key, count in _DELETED_IN_STEPS:
            first = select(key).where(table.pokedex_id == id).order_by(key).limit(count)
            some = delete(table).where(table.pokedex_id == id, key.in_(first))
            while db.execute(some).rowcount:
                yield
        db.execute(delete(Pokedex).filter_by(id=id))


def _in_batches(store: Store, steps: Callable[[Connection], Iterator[None]]) -> None:
    """`steps` yields after each small piece of work. Called again, it does what is left."""
    while True:
        with store.writing_unlocked() as db, store.database.large_cache(db):
            deadline = time.monotonic() + BATCH_SECONDS
            if all(time.monotonic() < deadline for _ in steps(db)):
                return
        if store.database.file:
            time.sleep(PAUSE_SECONDS)
