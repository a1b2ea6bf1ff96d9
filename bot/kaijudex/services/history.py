"""A server's past battles, invasions and fights, in one order."""

from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    SelectBase,
    bindparam,
    case,
    delete,
    false,
    func,
    select,
    union_all,
)

from kaijudex.actor import MAX_ID, Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.history import (
    BattleSummary,
    EntryKind,
    HistoryEntry,
    HistoryPage,
    InvasionSummary,
    Stats,
    Wins,
)
from kaijudex.rules.species import Look
from kaijudex.services import fights
from kaijudex.storage import battles, invasion
from kaijudex.storage.battles import INVASION, UPLOAD
from kaijudex.storage.pokedex import in_use
from kaijudex.storage.store import Store
from kaijudex_db.models import (
    Battle,
    BattleFile,
    BattleTally,
    Defender,
    DefenderAttack,
    Fight,
    Invader,
    Invasion,
)

PAGE_SIZE = 10
_MOST_DEFEATED_SHOWN = 12
_ANY_SIZE = 2**31 - 1

_Query = Select[*tuple[Any, ...]]

_SERVER = bindparam("server_id", type_=Battle.server_id.type)
_NUMBER = bindparam("number", type_=Battle.number.type)
_MEMBER = bindparam("member_id", type_=Battle.user_id.type)
_SUMMARY = ("number", "kind", "user_id", "fought_at", "arrivals", "defeated", "first_in_line")
_BATTLES = select(*(getattr(Battle, name) for name in _SUMMARY)).where(Battle.server_id == _SERVER)
_FIGHTS = select(Fight).where(Fight.server_id == _SERVER)
_BATTLE, _FIGHT = _BATTLES.where(Battle.number == _NUMBER), _FIGHTS.where(Fight.number == _NUMBER)
_ENDED = select(Invasion.battle_number).where(Invasion.server_id == _SERVER)
_DEFENDED = _ENDED.join(Defender)
_INVASIONS = select(
    Invasion.battle_number,
    Invasion.continent,
    Invasion.is_daily,
    Invasion.is_retreat,
    select(func.count(func.coalesce(Defender.user_id, 0).distinct()))
    .join(DefenderAttack)
    .where(Defender.invasion_id == Invasion.id, DefenderAttack.damage.is_not(None))
    .label("defenders"),
    select(func.sum(Invader.max_hp - Invader.hp))
    .where(Invader.invasion_id == Invasion.id)
    .label("damage"),
).where(Invasion.server_id == _SERVER, Invasion.battle_number.in_(bindparam("numbers")))


def page(
    store: Store,
    actor: Actor,
    member_id: int | None = None,
    before: int = 0,
    after: int = 0,
    size: int = PAGE_SIZE,
    kind: EntryKind | None = None,
    with_spars: bool = True,
) -> HistoryPage:
    """Lists the newest entries, or those just before or after a number."""
    asked = {"server_id": actor.server_id, "member_id": member_id, "most": size + 1}

    def beyond(db: Connection, number: int, *, newer: bool) -> list[HistoryEntry]:
        """Returns the nearest entries. One more than a page tells whether another follows."""
        battle_queries, fight_query = _queries_beyond(
            newer, member_id is not None, kind, with_spars
        )
        values = {**asked, "number": number}
        entries: list[HistoryEntry] = []
        if kind is not EntryKind.FIGHTS:
            entries += {one for query in battle_queries for one in _summaries(db, query, values)}
        if kind in (None, EntryKind.FIGHTS):
            entries += map(fights.from_row, db.execute(fight_query, values).all())
        return sorted(entries, key=lambda entry: entry.number, reverse=not newer)

    with store.reading(actor) as db:
        if after and len(newer := beyond(db, after, newer=True)) > size:
            return HistoryPage(newer[:size][::-1], has_newer=True, has_older=True)
        older = beyond(db, before or MAX_ID, newer=False)
        return HistoryPage(older[:size], has_newer=bool(before), has_older=len(older) > size)


def show(
    store: Store, actor: Actor, number: int, max_bytes: int = _ANY_SIZE
) -> tuple[HistoryEntry, bytes]:
    """Returns an entry and its packed arrivals, which are empty for a fight or over `max_bytes`."""
    with store.reading(actor) as db:
        entry = _entry(db, actor, number)
        if not isinstance(entry, BattleSummary):
            return entry, b""
        fits = func.length(BattleFile.packed) <= max_bytes
        file = select(BattleFile.notes, case((fits, BattleFile.packed), else_=b""))
        notes, packed = db.execute(file.filter_by(server_id=actor.server_id, number=number)).one()
        if entry.invasion and (whole := invasion.find(db, actor.server_id, battle_number=number)):
            damage = tuple((part.user_id, part.damage) for part in whole.contributions)
            entry = replace(entry, invasion=replace(entry.invasion, damage_by_member=damage))
        return replace(entry, notes=tuple((notes or "").splitlines())), packed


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
    """Returns what `remove` would remove, or refuses as it would."""
    with store.reading(actor) as db:
        return _removable(db, actor, number)


def remove(store: Store, actor: Actor, number: int) -> HistoryEntry:
    with store.writing_once(actor) as db:
        entry = _removable(db, actor, number)
        battles.remove(db, actor.server_id, Battle.number == number)
        db.execute(delete(Fight).filter_by(server_id=actor.server_id, number=number))
        return entry


def stats(store: Store, actor: Actor) -> Stats:
    by_kind = select(
        Battle.kind,
        func.count().label("fought"),
        func.count(Battle.first_in_line).label("lost"),
        func.sum(Battle.arrivals).label("arrivals"),
        func.sum(Battle.defeated).label("defeated"),
    ).group_by(Battle.kind)
    fought = select(func.count()).where(Fight.server_id == actor.server_id)
    with store.reading(actor) as db:
        rows = db.execute(by_kind.where(Battle.server_id == actor.server_id)).all()
        wins = {row.kind: Wins(row.fought - row.lost, row.lost) for row in rows}
        return Stats(
            battles=wins.get(UPLOAD, Wins()),
            invasions=wins.get(INVASION, Wins()),
            arrivals=sum(int(row.arrivals) for row in rows),
            defeated=sum(int(row.defeated) for row in rows),
            fights=db.execute(fought).scalar_one(),
            most_defeated=_most_defeated(db, actor.server_id, _MOST_DEFEATED_SHOWN),
        )


def _entry(db: Connection, actor: Actor, number: int) -> HistoryEntry:
    values = {"server_id": actor.server_id, "number": number}
    if 0 < number <= MAX_ID:
        if summaries := _summaries(db, _BATTLE, values):
            return summaries[0]
        if row := db.execute(_FIGHT, values).first():
            return fights.from_row(row)
    raise Refusal(
        _("This server's history has no #{number}.", number=str(number)),
        NextStep(lazy("See what it has with {command}."), "history list"),
    )


def _removable(db: Connection, actor: Actor, number: int) -> HistoryEntry:
    entry = _entry(db, actor, number)
    is_challenge = not isinstance(entry, BattleSummary) and not entry.is_spar
    # A defender who has deleted their data counts too, though their id is gone.
    other_defenders = _DEFENDED.where(
        Invasion.battle_number == number, Defender.user_id.is_distinct_from(actor.user_id)
    )
    if entry.author_id != actor.user_id:
        actor.require_manager(
            lazy("You need the Manage Server permission to delete what someone else started.")
        )
    elif is_challenge or db.scalar(other_defenders.limit(1), {"server_id": actor.server_id}):
        actor.require_manager(
            lazy(
                "You need the Manage Server permission to delete an entry that another "
                "member took part in."
            )
        )
    return entry


def _most_defeated(db: Connection, server_id: int, most: int) -> tuple[tuple[str, int], ...]:
    """Lists the most defeated, each in the spelling that most battles used, or else the first."""
    key, defeats = BattleTally.name_identity, func.sum(BattleTally.defeats).label("defeats")
    tallies = select(key).where(BattleTally.server_id == server_id).group_by(key)
    top = db.execute(tallies.add_columns(defeats).order_by(defeats.desc(), key).limit(most)).all()
    usual_last = (
        tallies.add_columns(BattleTally.name)
        .where(key.in_(row.name_identity for row in top))
        .group_by(BattleTally.name)
        .order_by(func.count(), func.min(BattleTally.number).desc())
    )
    usual = {row.name_identity: row.name for row in db.execute(usual_last)}
    return tuple((usual[row.name_identity], int(row.defeats)) for row in top)


@cache
def _queries_beyond(
    newer: bool, of_a_member: bool, kind: EntryKind | None, with_spars: bool
) -> tuple[list[_Query], _Query]:
    """Builds the queries for a page's battles, and the one for its fights."""

    def limited(query: _Query, key: Any, among: SelectBase | None = None) -> _Query:
        bounded = key
        if among is not None:
            # Find those numbers first, and bound them there, or a database walks all of history.
            (bounded,) = among.cte().prefix_with("MATERIALIZED").columns
        is_beyond = bounded > _NUMBER if newer else bounded < _NUMBER
        query = query.where(
            is_beyond if among is None else key.in_(select(bounded).where(is_beyond))
        )
        return query.order_by(key if newer else key.desc()).limit(bindparam("most"))

    stored = _BATTLES
    if kind:
        stored = stored.where(Battle.kind == (INVASION if kind is EntryKind.INVASIONS else UPLOAD))
    ended = _ENDED if kind is EntryKind.INVASIONS else None
    fought = _FIGHTS if with_spars else _FIGHTS.where(Fight.is_spar == false())
    if not of_a_member:
        return [limited(stored, Battle.number, ended)], limited(fought, Fight.number)
    started = limited(stored.where(Battle.user_id == _MEMBER), Battle.number, ended)
    defended = limited(stored, Battle.number, _DEFENDED.where(Defender.user_id == _MEMBER))
    numbers = select(Fight.number).where(Fight.server_id == _SERVER)
    sides = (numbers.where(side == _MEMBER) for side in (Fight.challenger_id, Fight.opponent_id))
    return [started, defended], limited(fought, Fight.number, union_all(*sides))


def _summaries(db: Connection, query: _Query, values: dict[str, Any]) -> list[BattleSummary]:
    rows = db.execute(query, values).all()
    invasions = {}
    if numbers := [row.number for row in rows if row.kind == INVASION]:
        found = db.execute(_INVASIONS, {"server_id": values["server_id"], "numbers": numbers})
        invasions = {
            row.battle_number: InvasionSummary(
                row.continent, row.is_daily, row.is_retreat, row.defenders, int(row.damage)
            )
            for row in found
        }
    return [BattleSummary(**row._mapping, invasion=invasions.get(row.number)) for row in rows]
