"""A server's past battles, invasions and fights."""

from functools import partial

from sqlalchemy import delete

from kaijudex.actor import MAX_ID, Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.history import BattleSummary, Entry, Kind, Page, Stats
from kaijudex.storage import battles, history
from kaijudex.storage.store import Store
from kaijudex_db.models import Battle, Fight

PAGE_SIZE = 10
_MOST_DEFEATED_SHOWN = 12


def page(
    store: Store,
    actor: Actor,
    member_id: int | None = None,
    before: int = 0,
    after: int = 0,
    size: int = PAGE_SIZE,
    kind: Kind | None = None,
) -> Page:
    """The newest entries, or those just before or after a number. Paging by key stays quick."""
    with store.reading(actor) as db:
        beyond = partial(history.beyond, db, actor.server_id, member_id=member_id, kind=kind)
        # One more than a page tells whether another page follows.
        if after and len(newer := beyond(after, size + 1, newer=True)) > size:
            return Page(newer[:size][::-1], has_newer=True, has_older=True)
        older = beyond(before or MAX_ID, size + 1, newer=False)
        return Page(older[:size], has_newer=bool(before), has_older=len(older) > size)


def show(store: Store, actor: Actor, number: int) -> tuple[Entry, bytes]:
    """An entry and, unless it is a fight, its packed arrivals."""
    with store.reading(actor) as db:
        entry = history.require(db, actor.server_id, number)
        if isinstance(entry, BattleSummary):
            return history.in_full(db, actor.server_id, entry)
        return entry, b""


def battle(store: Store, actor: Actor, number: int) -> tuple[BattleSummary, bytes]:
    entry, packed = show(store, actor, number)
    if not isinstance(entry, BattleSummary):
        raise Refusal(
            f"#{number} is a fight, which has no arrivals.",
            NextStep("See it with", "history show", str(number)),
        )
    return entry, packed


def remove(store: Store, actor: Actor, number: int) -> Entry:
    with store.writing_once(actor) as db:
        entry = history.require(db, actor.server_id, number)
        if entry.author_id != actor.user_id:
            actor.require_manager("delete what someone else started")
        elif history.involves_another(db, actor.server_id, entry, actor.user_id):
            actor.require_manager("delete an entry that another member took part in")
        if isinstance(entry, BattleSummary):
            battles.remove(db, actor.server_id, Battle.number == number)
        else:
            db.execute(delete(Fight).filter_by(server_id=actor.server_id, number=number))
        return entry


def stats(store: Store, actor: Actor) -> Stats:
    with store.reading(actor) as db:
        return history.totals(db, actor.server_id, _MOST_DEFEATED_SHOWN)
