"""A server's past battles, invasions and fights."""

from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, func, or_, select

from kaijudex.errors import Refusal
from kaijudex.services import battles
from kaijudex.services.actor import LARGEST_ID, Actor
from kaijudex.services.battles import BattleSummary
from kaijudex.services.fights import FightResult, fight_result
from kaijudex.services.invasion_ending import settle_overdue
from kaijudex.services.store import Store
from kaijudex_db.models import Battle, BattleFile, BattleTally, Fight

PAGE_SIZE = 10
_MOST_DEFEATED_SHOWN = 12

Entry = BattleSummary | FightResult
Query = Select[*tuple[Any, ...]]

_BATTLES = select(*(getattr(Battle, field.name) for field in fields(BattleSummary))).where(
    Battle.server_id == bindparam("server_id")
)
_FIGHTS = select(Fight).where(Fight.server_id == bindparam("server_id"))


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    """Newest first."""
    has_newer: bool
    has_older: bool


@dataclass(frozen=True)
class Stats:
    battles: int
    space_monsters_won: int
    arrivals: int
    defeated: int
    fights: int
    most_defeated: dict[str, int]

    @property
    def guardians_won(self) -> int:
        return self.battles - self.space_monsters_won


def page(
    store: Store,
    actor: Actor,
    member_id: int | None = None,
    before: int = 0,
    after: int = 0,
    size: int = PAGE_SIZE,
) -> Page:
    """The newest entries, or those just before or after a number. Paging by key stays quick."""
    settle_overdue(store, actor)
    with store.reading() as db:
        if after and len(newer := _nearest(db, actor, member_id, after, size, newer=True)) > size:
            return Page(newer[:size][::-1], has_newer=True, has_older=True)
        older = _nearest(db, actor, member_id, before or LARGEST_ID, size, newer=False)
        if before and not older:
            older, before = _nearest(db, actor, member_id, LARGEST_ID, size, newer=False), 0
        return Page(older[:size], has_newer=bool(before), has_older=len(older) > size)


def show(store: Store, actor: Actor, number: int) -> tuple[Entry, bytes]:
    """An entry and, for a battle, its packed arrivals."""
    settle_overdue(store, actor)
    with store.reading() as db:
        entry = _find(db, actor, number)
        file = select(BattleFile.packed).filter_by(server_id=actor.server_id, number=number)
        return entry, db.scalar(file) or b""


def remove(store: Store, actor: Actor, number: int) -> Entry:
    settle_overdue(store, actor)
    with store.changing(actor) as db:
        entry = _find(db, actor, number)
        if entry.author_id != actor.user_id:
            actor.require_manager("delete what someone else started")
        if isinstance(entry, BattleSummary):
            battles.remove(db, actor.server_id, Battle.number == number)
        else:
            db.execute(delete(Fight).filter_by(server_id=actor.server_id, number=number))
        return entry


def stats(store: Store, actor: Actor) -> Stats:
    settle_overdue(store, actor)
    totals = select(
        func.count(),
        func.count(Battle.first_in_line),
        func.coalesce(func.sum(Battle.arrivals), 0),
        func.coalesce(func.sum(Battle.defeated), 0),
    ).where(Battle.server_id == actor.server_id)
    fights = select(func.count()).where(Fight.server_id == actor.server_id)
    defeats = func.sum(BattleTally.defeats)
    most_defeated = (
        select(func.min(BattleTally.name), defeats)
        .where(BattleTally.server_id == actor.server_id)
        .group_by(BattleTally.name_identity)
        .order_by(defeats.desc(), BattleTally.name_identity)
        .limit(_MOST_DEFEATED_SHOWN)
    )
    with store.reading() as db:
        count, lost, arrivals, defeated = map(int, db.execute(totals).one())
        ranking = {name: int(defeats) for name, defeats in db.execute(most_defeated)}
        return Stats(count, lost, arrivals, defeated, db.execute(fights).scalar_one(), ranking)


def _nearest(
    db: Connection, actor: Actor, member_id: int | None, number: int, size: int, *, newer: bool
) -> list[Entry]:
    """Entries beyond a number, nearest first: one more than a page, to tell if another follows."""

    def beyond(query: Query, key: Any) -> Query:
        query = query.where(key > number if newer else key < number)
        return query.order_by(key if newer else key.desc()).limit(size + 1)

    battles, fights = beyond(_BATTLES, Battle.number), beyond(_FIGHTS, Fight.number)
    if member_id is not None:
        battles = battles.where(Battle.user_id == member_id)
        fights = fights.where(or_(Fight.challenger_id == member_id, Fight.opponent_id == member_id))
    entries = _entries(db, actor, battles, fights)
    return sorted(entries, key=lambda entry: entry.number, reverse=not newer)[: size + 1]


def _entries(db: Connection, actor: Actor, battles: Query, fights: Query) -> list[Entry]:
    return [
        *(BattleSummary(*row) for row in db.execute(battles, actor.ids)),
        *map(fight_result, db.execute(fights, actor.ids)),
    ]


def _find(db: Connection, actor: Actor, number: int) -> Entry:
    if 0 < number <= LARGEST_ID:
        battle = _BATTLES.where(Battle.number == number)
        for entry in _entries(db, actor, battle, _FIGHTS.where(Fight.number == number)):
            return entry
    raise Refusal(f"This server's history has no #{number}. See what it has with /history list.")
