"""Reading a server's history: battles, invasions and fights, in one order."""

from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, func, or_, select

from kaijudex.actor import MAX_ID
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.history import BattleSummary, Entry, InvasionSummary, Kind, Stats
from kaijudex.storage import fights
from kaijudex.storage.battles import INVASION, UPLOAD
from kaijudex.storage.invasion import loading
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
_FILE = select(BattleFile.packed, BattleFile.notes).filter_by(server_id=_SERVER, number=_NUMBER)
_DEFENDED = select(Invasion.battle_number).join(Defender).where(Invasion.server_id == _SERVER)
_INVASIONS = select(
    Invasion.battle_number,
    Invasion.continent,
    Invasion.is_daily,
    Invasion.is_retreat,
    select(func.count(func.coalesce(Defender.user_id, 0).distinct()))
    .join(DefenderAttack)
    .where(Defender.invasion_id == Invasion.id, DefenderAttack.damage.is_not(None))
    .scalar_subquery(),
    select(func.sum(Invader.max_hp - Invader.hp))
    .where(Invader.invasion_id == Invasion.id)
    .scalar_subquery(),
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
) -> list[Entry]:
    """The entries above or below a number, nearest first."""
    battle_query, fight_query = _queries_beyond(newer, member_id is not None, kind)
    values = {"server_id": server_id, "member_id": member_id, "number": number, "most": most}
    entries: list[Entry] = []
    if kind is not Kind.FIGHTS:
        entries += _summaries(db, battle_query, values)
    if kind in (None, Kind.FIGHTS):
        entries += map(fights.from_row, db.execute(fight_query, values).all())
    return sorted(entries, key=lambda entry: entry.number, reverse=not newer)[:most]


def require(db: Connection, server_id: int, number: int) -> Entry:
    values = {"server_id": server_id, "number": number}
    if 0 < number <= MAX_ID:
        if summaries := _summaries(db, _BATTLE, values):
            return summaries[0]
        if row := db.execute(_FIGHT, values).first():
            return fights.from_row(row)
    raise Refusal(
        f"This server's history has no #{number}.", NextStep("See what it has with", "history list")
    )


def in_full(db: Connection, server_id: int, battle: BattleSummary) -> tuple[BattleSummary, bytes]:
    """The battle with what a list leaves out, and its packed arrivals."""
    packed, notes = db.execute(_FILE, {"server_id": server_id, "number": battle.number}).one()
    if battle.invasion and (whole := loading.in_history(db, server_id, battle.number)):
        damage = tuple((part.user_id, part.damage) for part in whole.contributions)
        battle = replace(battle, invasion=replace(battle.invasion, damage_by_member=damage))
    return replace(battle, notes=tuple((notes or "").splitlines())), packed


def involves_another(db: Connection, server_id: int, entry: Entry, member_id: int) -> bool:
    """Someone who has deleted their data counts, though their id is gone."""
    if isinstance(entry, FightResult):
        return not entry.is_spar
    others = _DEFENDED.where(
        Invasion.battle_number == entry.number, Defender.user_id.is_distinct_from(member_id)
    )
    return db.execute(others.limit(1), {"server_id": server_id}).first() is not None


def totals(db: Connection, server_id: int, most_defeated: int) -> Stats:
    of_battles = select(
        func.count(),
        func.count(Battle.first_in_line),
        func.coalesce(func.sum(Battle.arrivals), 0),
        func.coalesce(func.sum(Battle.defeated), 0),
    ).where(Battle.server_id == server_id)
    defeats = func.sum(BattleTally.defeats)
    ranking = (
        select(func.min(BattleTally.name), defeats)
        .where(BattleTally.server_id == server_id)
        .group_by(BattleTally.name_identity)
        .order_by(defeats.desc(), BattleTally.name_identity)
        .limit(most_defeated)
    )
    count, lost, arrivals, defeated = map(int, db.execute(of_battles).one())
    fought = db.execute(select(func.count()).where(Fight.server_id == server_id)).scalar_one()
    ranked = {name: int(defeats) for name, defeats in db.execute(ranking)}
    return Stats(count, lost, arrivals, defeated, fought, ranked)


@cache
def _queries_beyond(newer: bool, of_a_member: bool, kind: Kind | None) -> tuple[_Query, _Query]:
    def limited(query: _Query, key: Any) -> _Query:
        query = query.where(key > _NUMBER if newer else key < _NUMBER)
        return query.order_by(key if newer else key.desc()).limit(bindparam("most"))

    battles, fought = limited(_BATTLES, Battle.number), limited(_FIGHTS, Fight.number)
    if kind:
        battles = battles.where(Battle.kind == (INVASION if kind is Kind.INVASIONS else UPLOAD))
    if of_a_member:
        defended = Battle.number.in_(_DEFENDED.where(Defender.user_id == _MEMBER))
        battles = battles.where(or_(Battle.user_id == _MEMBER, defended))
        fought = fought.where(or_(Fight.challenger_id == _MEMBER, Fight.opponent_id == _MEMBER))
    return battles, fought


def _summaries(db: Connection, query: _Query, values: dict[str, Any]) -> list[BattleSummary]:
    rows = db.execute(query, values).all()
    invasions = {}
    if numbers := [row.number for row in rows if row.kind == INVASION]:
        found = db.execute(_INVASIONS, {"server_id": values["server_id"], "numbers": numbers})
        invasions = {
            number: InvasionSummary(continent, is_daily, is_retreat, defenders, int(damage))
            for number, continent, is_daily, is_retreat, defenders, damage in found
        }
    return [BattleSummary(**row._mapping, invasion=invasions.get(row.number)) for row in rows]
