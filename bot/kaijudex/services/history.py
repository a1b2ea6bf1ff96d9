"""A server's past battles, invasions and fights."""

from functools import partial

from kaijudex.actor import MAX_ID, Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.history import BattleSummary, HistoryEntry, HistoryPage, Kind, Stats
from kaijudex.rules.species import Look
from kaijudex.storage import Connection, history
from kaijudex.storage.pokedex import in_use
from kaijudex.storage.store import Store

PAGE_SIZE = 10
_MOST_DEFEATED_SHOWN = 12
_ANY_SIZE = 2**31 - 1


def page(
    store: Store,
    actor: Actor,
    member_id: int | None = None,
    before: int = 0,
    after: int = 0,
    size: int = PAGE_SIZE,
    kind: Kind | None = None,
) -> HistoryPage:
    """The newest entries, or those just before or after a number. Paging by key stays quick."""
    with store.reading(actor) as db:
        beyond = partial(history.beyond, db, actor.server_id, member_id=member_id, kind=kind)
        # One more than a page tells whether another page follows.
        if after and len(newer := beyond(after, size + 1, newer=True)) > size:
            return HistoryPage(newer[:size][::-1], has_newer=True, has_older=True)
        older = beyond(before or MAX_ID, size + 1, newer=False)
        return HistoryPage(older[:size], has_newer=bool(before), has_older=len(older) > size)


def show(
    store: Store, actor: Actor, number: int, max_bytes: int = _ANY_SIZE
) -> tuple[HistoryEntry, bytes]:
    """Return an entry and its packed arrivals, which are empty for a fight or over `max_bytes`."""
    with store.reading(actor) as db:
        entry = _entry(db, actor, number)
        if isinstance(entry, BattleSummary):
            return history.in_full(db, actor.server_id, entry, max_bytes)
        return entry, b""


def battle(
    store: Store, actor: Actor, number: int, max_bytes: int = _ANY_SIZE
) -> tuple[BattleSummary, bytes]:
    entry, packed = show(store, actor, number, max_bytes)
    if not isinstance(entry, BattleSummary):
        raise Refusal(
            _("#{number} is a fight, which has no arrivals.", number=str(number)),
            NextStep(lazy("See it with {command}."), "history show", str(number)),
        )
    return entry, packed


def invader_looks(store: Store, actor: Actor, names: set[str]) -> tuple[Look, ...]:
    with store.reading(actor) as db:
        return tuple(in_use(db, actor.server_id).invader_looks(names).values())


def removable(store: Store, actor: Actor, number: int) -> HistoryEntry:
    """What `remove` would remove, or its refusal."""
    with store.reading(actor) as db:
        return _removable(db, actor, number)


def remove(store: Store, actor: Actor, number: int) -> HistoryEntry:
    with store.writing_once(actor) as db:
        entry = _removable(db, actor, number)
        history.remove(db, actor.server_id, number)
        return entry


def stats(store: Store, actor: Actor) -> Stats:
    with store.reading(actor) as db:
        return history.totals(db, actor.server_id, _MOST_DEFEATED_SHOWN)


def _entry(db: Connection, actor: Actor, number: int) -> HistoryEntry:
    if entry := history.find(db, actor.server_id, number):
        return entry
    raise Refusal(
        _("This server's history has no #{number}.", number=str(number)),
        NextStep(lazy("See what it has with {command}."), "history list"),
    )


def _removable(db: Connection, actor: Actor, number: int) -> HistoryEntry:
    entry = _entry(db, actor, number)
    is_challenge = not isinstance(entry, BattleSummary) and not entry.is_spar
    if entry.author_id != actor.user_id:
        actor.require_manager(
            lazy("You need the Manage Server permission to delete what someone else started.")
        )
    elif is_challenge or history.has_other_defenders(db, actor.server_id, number, actor.user_id):
        actor.require_manager(
            lazy(
                "You need the Manage Server permission to delete an entry that another "
                "member took part in."
            )
        )
    return entry
