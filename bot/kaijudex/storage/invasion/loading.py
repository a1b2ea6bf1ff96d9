"""An invasion read from its tables: the whole of it, or only what one member's panel needs."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, func, select
from sqlalchemy.orm import aliased

from kaijudex.rules.invasion.daily import Threat
from kaijudex.rules.invasion.defenders import Defender, Edge, Strike
from kaijudex.rules.invasion.line import WAVE_SIZE, Invader, standing
from kaijudex.rules.invasion.state import Board, Front, Invasion
from kaijudex.rules.own_types import types_in_world
from kaijudex.rules.server_settings import Starters
from kaijudex.storage.pokedex import in_use
from kaijudex_db.models import Pokedex, Server
from kaijudex_db.models import invasions as tables

FRONT_LENGTH = 5

_HERE = tables.Invasion.server_id == bindparam("server_id")
_OTHER = aliased(tables.Invasion)
_OPEN_ID = select(_OTHER.id).where(
    _OTHER.server_id == bindparam("server_id"), _OTHER.battle_number.is_(None)
)
_OPEN_DAILY_ID = _OPEN_ID.where(_OTHER.is_daily).label("open_daily_id")
_OPEN_MEMBERS_ID = _OPEN_ID.where(~_OTHER.is_daily).label("open_members_id")
_INVASIONS = (
    select(tables.Invasion, Server.starters, _OPEN_DAILY_ID, _OPEN_MEMBERS_ID)
    .join(tables.Invasion.server)
    .where(_HERE)
)
_BY_ID = _INVASIONS.where(tables.Invasion.id == bindparam("id"))
_OPEN = _INVASIONS.where(
    tables.Invasion.battle_number.is_(None), tables.Invasion.is_daily == bindparam("is_daily")
)

_PLAYS_AS = (
    select(Pokedex.plays_as)
    .where(Pokedex.server_id == _OTHER.server_id, _OTHER.id == bindparam("id"))
    .label("plays_as")
)
_INVADER = [*(getattr(tables.Invader, field.name) for field in fields(Invader)), _PLAYS_AS]
_LINE = (
    select(*_INVADER)
    .where(tables.Invader.invasion_id == bindparam("id"))
    .order_by(tables.Invader.position)
)
_ANY_INVADER = aliased(tables.Invader)
_FRONT = (
    select(
        tables.Invasion.continent,
        tables.Invasion.seed,
        tables.Invasion.deadline,
        tables.Invasion.is_daily,
        tables.Invasion.threat,
        tables.Invasion.goal,
        tables.Invasion.turns,
        _OPEN_DAILY_ID,
        select(func.max(_ANY_INVADER.position))
        .where(_ANY_INVADER.invasion_id == bindparam("id"))
        .label("total"),
        *_INVADER,
    )
    .join(tables.Invasion.invaders)
    .where(_HERE, tables.Invasion.id == bindparam("id"))
    .where(tables.Invasion.battle_number.is_(None), tables.Invader.hp > 0)
    .order_by(tables.Invader.position)
    .limit(FRONT_LENGTH)
)

_DEFENDERS = (
    select(
        tables.Defender,
        tables.DefenderAttack.turn,
        tables.DefenderAttack.name.label("attack"),
        tables.DefenderAttack.target_position,
        tables.DefenderAttack.damage,
        _PLAYS_AS,
    )
    .join(tables.Defender.attacks)
    .where(tables.Defender.invasion_id == bindparam("id"))
    .order_by(tables.Defender.id, tables.DefenderAttack.name)
)
_OWN_DEFENDERS = _DEFENDERS.where(tables.Defender.user_id == bindparam("user_id"))

AnyRow = Row[*tuple[Any, ...]]


def by_id(db: Connection, server_id: int, id: int) -> Invasion | None:
    return _invasion(db, _BY_ID, server_id=server_id, id=id)


def require(db: Connection, server_id: int, id: int) -> Invasion:
    """For one that this transaction has seen."""
    if (invasion := by_id(db, server_id, id)) is None:
        raise LookupError(id)
    return invasion


def in_history(db: Connection, server_id: int, number: int) -> Invasion | None:
    return _invasion(
        db, _INVASIONS.where(tables.Invasion.battle_number == number), server_id=server_id
    )


def open_one(db: Connection, server_id: int, *, is_daily: bool) -> Invasion | None:
    return _invasion(db, _OPEN, server_id=server_id, is_daily=is_daily)


def open_ids(db: Connection, server_id: int) -> Sequence[int]:
    """The daily invasion's comes first."""
    return db.scalars(_OPEN_ID.order_by(_OTHER.is_daily.desc()), {"server_id": server_id}).all()


def latest(db: Connection, server_id: int) -> Invasion | None:
    """The last to have ended."""
    ended = _INVASIONS.where(tables.Invasion.battle_number.is_not(None))
    last = ended.order_by(tables.Invasion.battle_number.desc()).limit(1)
    return _invasion(db, last, server_id=server_id)


def front(db: Connection, server_id: int, id: int) -> Front | None:
    """None unless the invasion is open."""
    rows: Sequence[AnyRow] = db.execute(_FRONT, {"server_id": server_id, "id": id}).all()
    if not rows:
        return None
    row = rows[0]
    return Front(
        id=id,
        continent=row.continent,
        seed=row.seed,
        deadline=row.deadline,
        is_daily=row.is_daily,
        threat=row.threat,
        goal=row.goal,
        turns=row.turns,
        open_daily_id=row.open_daily_id,
        total=row.total,
        line=list(map(_invader, rows)),
    )


def own_defenders(db: Connection, id: int, user_id: int) -> list[Defender]:
    return _defenders(db.execute(_OWN_DEFENDERS, {"id": id, "user_id": user_id}).all())


def paid_strikers(db: Connection, id: int) -> list[tuple[int, int]]:
    """Each member's id, with that of the first of their defenders that struck for pay."""
    member = tables.Defender.user_id
    paid = select(member, func.min(tables.Defender.id)).filter_by(invasion_id=id, is_paid=True)
    rows: Sequence[AnyRow] = db.execute(paid.where(member.is_not(None)).group_by(member)).all()
    return [(user_id, defender_id) for user_id, defender_id in rows]


def _invasion(db: Connection, query: Select[*tuple[Any, ...]], **values: int) -> Invasion | None:
    if (row := db.execute(query, values).first()) is None:
        return None
    invaders = list(map(_invader, db.execute(_LINE, {"id": row.id}).all()))
    waiting = {invader.name for invader in standing(invaders)}
    return Invasion(
        id=row.id,
        starter_id=row.starter_id,
        language=row.language,
        continent=row.continent,
        seed=row.seed,
        deadline=row.deadline,
        threat=Threat(row.threat, row.best_threat) if row.is_daily else None,
        record=row.record,
        goal=row.goal or len(invaders) // WAVE_SIZE,
        predates_waves=row.goal is None,
        played_at=row.played_at,
        battle_number=row.battle_number,
        is_retreat=row.is_retreat,
        board=Board(row.board_channel_id, row.board_message_id) if row.board_message_id else None,
        starters=Starters(row.starters),
        open_daily_id=row.open_daily_id,
        open_members_id=row.open_members_id,
        invaders=invaders,
        looks=in_use(db, row.server_id).invader_looks(waiting) if row.battle_number is None else {},
        defenders=_defenders(db.execute(_DEFENDERS, {"id": row.id}).all()),
    )


def _invader(row: AnyRow) -> Invader:
    type, *second = _types(row)
    return Invader(row.position, row.name, type, row.max_hp, row.hp, *second)


def _types(row: AnyRow) -> tuple[str, ...]:
    return types_in_world(row.type, row.second_type, row.plays_as or {})


def _defenders(rows: Iterable[AnyRow]) -> list[Defender]:
    """Each row is a defender's columns, then those of one attack that it brought."""
    defenders = []
    for _, group in groupby(rows, key=lambda row: row.id):
        first, *_ = own = list(group)
        attacks = [Strike(row.turn, row.attack, row.target_position, row.damage) for row in own]
        defenders.append(
            Defender(
                id=first.id,
                user_id=first.user_id,
                monster_id=first.monster_id,
                name=first.name,
                is_at_home=first.is_at_home,
                edge=Edge(_types(first), first.edge_bonus),
                is_paid=first.is_paid,
                exp_gained=first.exp_gained,
                prize=first.prize,
                unused=tuple(attack.attack for attack in attacks if not attack.turn),
                strikes=tuple(attack for attack in attacks if attack.turn),
            )
        )
    return defenders
