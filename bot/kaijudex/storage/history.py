"""Reading a server's history: battles, invasions and fights, in one order."""

from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    SelectBase,
    bindparam,
    case,
    delete,
    func,
    select,
    union_all,
)

from kaijudex.actor import MAX_ID
from kaijudex.rules.history import BattleSummary, HistoryEntry, InvasionSummary, Kind, Stats, Wins
from kaijudex.storage import battles, fights
from kaijudex.storage import invasion as invasions
from kaijudex.storage.battles import INVASION, UPLOAD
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

_Query = Select[*tuple[Any, ...]]

_SERVER = bindparam("server_id", type_=Battle.server_id.type)
_NUMBER = bindparam("number", type_=Battle.number.type)
_MEMBER = bindparam("member_id", type_=Battle.user_id.type)

_BATTLES = select(
    Battle.number,
    Battle.kind,
    Battle.user_id,
    Battle.fought_at,
    Battle.arrivals,
    Battle.defeated,
    Battle.first_in_line,
).where(Battle.server_id == _SERVER)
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


def beyond(
    db: Connection,
    server_id: int,
    number: int,
    most: int,
    *,
    newer: bool,
    member_id: int | None,
    kind: Kind | None,
) -> list[HistoryEntry]:
    """The entries above or below a number, nearest first."""
    battle_queries, fight_query = _queries_beyond(newer, member_id is not None, kind)
    values = {"server_id": server_id, "member_id": member_id, "number": number, "most": most}
    entries: list[HistoryEntry] = []
    if kind is not Kind.FIGHTS:
        entries += {one for query in battle_queries for one in _summaries(db, query, values)}
    if kind in (None, Kind.FIGHTS):
        entries += map(fights.from_row, db.execute(fight_query, values).all())
    return sorted(entries, key=lambda entry: entry.number, reverse=not newer)[:most]


def find(db: Connection, server_id: int, number: int) -> HistoryEntry | None:
    values = {"server_id": server_id, "number": number}
    if 0 < number <= MAX_ID:
        if summaries := _summaries(db, _BATTLE, values):
            return summaries[0]
        if row := db.execute(_FIGHT, values).first():
            return fights.from_row(row)
    return None


def remove(db: Connection, server_id: int, number: int) -> None:
    battles.remove(db, server_id, Battle.number == number)
    db.execute(delete(Fight).filter_by(server_id=server_id, number=number))


def in_full(
    db: Connection, server_id: int, battle: BattleSummary, max_bytes: int
) -> tuple[BattleSummary, bytes]:
    """Return the battle with what a list leaves out, and its packed arrivals if they fit."""
    if_they_fit = case((func.length(BattleFile.packed) <= max_bytes, BattleFile.packed), else_=b"")
    file = select(if_they_fit, BattleFile.notes).filter_by(server_id=server_id)
    packed, notes = db.execute(file.filter_by(number=battle.number)).one()
    if battle.invasion and (whole := invasions.find(db, server_id, battle_number=battle.number)):
        damage = tuple((part.user_id, part.damage) for part in whole.contributions)
        battle = replace(battle, invasion=replace(battle.invasion, damage_by_member=damage))
    return replace(battle, notes=tuple((notes or "").splitlines())), packed


def has_other_defenders(db: Connection, server_id: int, number: int, member_id: int) -> bool:
    """Someone who has deleted their data counts, though their id is gone."""
    others = _DEFENDED.where(
        Invasion.battle_number == number, Defender.user_id.is_distinct_from(member_id)
    )
    return db.execute(others.limit(1), {"server_id": server_id}).first() is not None


def totals(db: Connection, server_id: int, most_defeated: int) -> Stats:
    by_kind = select(
        Battle.kind,
        func.count().label("fought"),
        func.count(Battle.first_in_line).label("lost"),
        func.sum(Battle.arrivals).label("arrivals"),
        func.sum(Battle.defeated).label("defeated"),
    ).group_by(Battle.kind)
    rows = db.execute(by_kind.where(Battle.server_id == server_id)).all()
    wins = {row.kind: Wins(row.fought - row.lost, row.lost) for row in rows}
    return Stats(
        battles=wins.get(UPLOAD, Wins()),
        invasions=wins.get(INVASION, Wins()),
        arrivals=sum(int(row.arrivals) for row in rows),
        defeated=sum(int(row.defeated) for row in rows),
        fights=db.execute(select(func.count()).where(Fight.server_id == server_id)).scalar_one(),
        most_defeated=_most_defeated(db, server_id, most_defeated),
    )


def _most_defeated(db: Connection, server_id: int, most: int) -> tuple[tuple[str, int], ...]:
    """Each under the spelling that the most battles used, or else the one used first."""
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
    newer: bool, of_a_member: bool, kind: Kind | None
) -> tuple[list[_Query], _Query]:
    """Build the queries for a page's battles, and the one for its fights."""

    def limited(query: _Query, key: Any) -> _Query:
        query = query.where(key > _NUMBER if newer else key < _NUMBER)
        return query.order_by(key if newer else key.desc()).limit(bindparam("most"))

    stored, fought = limited(_BATTLES, Battle.number), limited(_FIGHTS, Fight.number)
    if kind is Kind.BATTLES:
        stored = stored.where(Battle.kind == UPLOAD)
    elif kind is Kind.INVASIONS:
        stored = stored.where(_is_among(Battle.number, _ENDED))
    if not of_a_member:
        return [stored], fought
    defended = _is_among(Battle.number, _DEFENDED.where(Defender.user_id == _MEMBER))
    numbers = select(Fight.number).where(Fight.server_id == _SERVER)
    sides = (numbers.where(side == _MEMBER) for side in (Fight.challenger_id, Fight.opponent_id))
    return (
        [stored.where(Battle.user_id == _MEMBER), stored.where(defended)],
        fought.where(_is_among(Fight.number, union_all(*sides))),
    )


def _is_among(key: Any, numbers: SelectBase) -> ColumnElement[bool]:
    """Find the numbers first, by their own index, or a database may walk the whole history."""
    found: ColumnElement[bool] = key.in_(select(numbers.cte().prefix_with("MATERIALIZED")))
    return found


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
