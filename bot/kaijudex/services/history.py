"""A server's past battles, invasions and fights."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from sqlalchemy import BindParameter, Connection, Select, bindparam, delete, func, or_, select

from kaijudex.actor import MAX_ID, Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.services.fights import FightResult, fight_result
from kaijudex.storage import battles
from kaijudex.storage.battles import BattleSummary
from kaijudex.storage.store import Store
from kaijudex_db.models import Battle, BattleFile, BattleTally, Defender, Fight, Invasion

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
    with store.reading(actor) as db:
        if after and len(newer := _nearest(db, actor, member_id, after, size, newer=True)) > size:
            return Page(newer[:size][::-1], has_newer=True, has_older=True)
        older = _nearest(db, actor, member_id, before or MAX_ID, size, newer=False)
        if before and not older:
            older, before = _nearest(db, actor, member_id, MAX_ID, size, newer=False), 0
        return Page(older[:size], has_newer=bool(before), has_older=len(older) > size)


def show(store: Store, actor: Actor, number: int) -> tuple[Entry, bytes]:
    """An entry and, for a battle, its packed arrivals."""
    with store.reading(actor) as db:
        entry = _find(db, actor, number)
        file = select(BattleFile.packed).filter_by(server_id=actor.server_id, number=number)
        return entry, db.scalar(file) or b""


def remove(store: Store, actor: Actor, number: int) -> Entry:
    with store.writing_once(actor) as db:
        entry = _find(db, actor, number)
        if entry.author_id != actor.user_id:
            actor.require_manager("delete what someone else started")
        if isinstance(entry, BattleSummary):
            battles.remove(db, actor.server_id, Battle.number == number)
        else:
            db.execute(delete(Fight).filter_by(server_id=actor.server_id, number=number))
        return entry


def stats(store: Store, actor: Actor) -> Stats:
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
    with store.reading(actor) as db:
        count, lost, arrivals, defeated = map(int, db.execute(totals).one())
        ranking = {name: int(defeats) for name, defeats in db.execute(most_defeated)}
        return Stats(count, lost, arrivals, defeated, db.execute(fights).scalar_one(), ranking)


def _nearest(
    db: Connection, actor: Actor, member_id: int | None, number: int, size: int, *, newer: bool
) -> list[Entry]:
    """Entries beyond a number, nearest first: one more than a page, to tell if another follows."""
    values = {"server_id": actor.server_id, "member": member_id, "number": number, "most": size + 1}
    entries = _entries(db, *_beyond(newer, member_id is not None), values)
    return sorted(entries, key=lambda entry: entry.number, reverse=not newer)[: size + 1]


@cache
def _beyond(newer: bool, of_a_member: bool) -> tuple[Query, Query]:
    def limited(query: Query, key: Any) -> Query:
        query = query.where(key > bindparam("number") if newer else key < bindparam("number"))
        return query.order_by(key if newer else key.desc()).limit(bindparam("most"))

    battles, fights = limited(_BATTLES, Battle.number), limited(_FIGHTS, Fight.number)
    if of_a_member:
        member: BindParameter[int] = bindparam("member")
        defended = (
            select(Invasion.battle_number)
            .join(Defender)
            .where(Invasion.server_id == bindparam("server_id"), Defender.user_id == member)
        )
        battles = battles.where(or_(Battle.user_id == member, Battle.number.in_(defended)))
        fights = fights.where(or_(Fight.challenger_id == member, Fight.opponent_id == member))
    return battles, fights


def _entries(db: Connection, battles: Query, fights: Query, values: dict[str, Any]) -> list[Entry]:
    return [
        *(BattleSummary(*row) for row in db.execute(battles, values).all()),
        *map(fight_result, db.execute(fights, values).all()),
    ]


def _find(db: Connection, actor: Actor, number: int) -> Entry:
    if 0 < number <= MAX_ID:
        battle = _BATTLES.where(Battle.number == number)
        for entry in _entries(db, battle, _FIGHTS.where(Fight.number == number), actor.ids):
            return entry
    raise Refusal(
        f"This server's history has no #{number}.", NextStep("See what it has with", "history list")
    )
