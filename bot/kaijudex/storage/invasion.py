"""Reading an invasion, whole or only its front, and what other features ask about one."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, select
from sqlalchemy.orm import aliased

from kaijudex.actor import Actor
from kaijudex.rules.elements import types_in_world
from kaijudex.rules.invasion.line import Defender, Invader, Strike, standing
from kaijudex.rules.invasion.state import Board, Front, Invasion, Threat
from kaijudex.rules.settings import Starters
from kaijudex.rules.world import World
from kaijudex.storage.allowances import Kind
from kaijudex.storage.pokedex import in_use
from kaijudex_db import models
from kaijudex_db.models import AllowanceUse, Server

FRONT_LENGTH = 5

_HERE = models.Invasion.server_id == bindparam("server_id")
_IS_OPEN = models.Invasion.battle_number.is_(None)
OVERDUE = select(models.Invasion.id).where(
    _HERE, _IS_OPEN, models.Invasion.deadline <= bindparam("now")
)

_OTHER, _ANY_INVADER = aliased(models.Invasion), aliased(models.Invader)
_OPEN_ID = select(_OTHER.id).filter_by(server_id=bindparam("server_id"), battle_number=None)
_OPEN_DAILY_ID = _OPEN_ID.where(_OTHER.is_daily).label("open_daily_id")
_OPEN_MEMBERS_ID = _OPEN_ID.where(~_OTHER.is_daily).label("open_members_id")
_IS_DAILY_RUNNING = Server.daily_check_at.is_not(None).label("is_daily_running")
_INVASIONS = (
    select(models.Invasion, Server.starters, _IS_DAILY_RUNNING, _OPEN_DAILY_ID, _OPEN_MEMBERS_ID)
    .join(models.Invasion.server)
    .where(_HERE)
    .order_by(models.Invasion.battle_number.desc())
    .limit(1)
)
_LINE = (
    select(*(getattr(models.Invader, field.name) for field in fields(Invader)))
    .where(models.Invader.invasion_id == bindparam("id"))
    .order_by(models.Invader.position)
)
_TOTAL = select(func.max(_ANY_INVADER.position)).where(_ANY_INVADER.invasion_id == bindparam("id"))
_OF_A_FRONT = ("id", "continent", "seed", "deadline", "goal", "turns", "day_ends_at")
_OF_THE_WHOLE = ("starter_id", "language", "record", "played_at", "battle_number", "is_retreat")
_AS_SENT = ("id", "user_id", "monster_id", "name", "stars")
_FRONT = (
    _LINE.add_columns(*(getattr(models.Invasion, name) for name in _OF_A_FRONT), _OPEN_DAILY_ID)
    .add_columns(models.Invasion.is_daily, models.Invasion.threat, models.Invasion.best_threat)
    .add_columns(models.Invasion.boss, _IS_DAILY_RUNNING, _TOTAL.label("total"))
    .join(models.Invader.invasion)
    .join(models.Invasion.server)
    .where(_HERE, _IS_OPEN, models.Invader.hp > 0)
    .limit(FRONT_LENGTH)
)
_DEFENDERS = (
    select(
        models.Defender,
        models.DefenderAttack.turn,
        models.DefenderAttack.name.label("attack"),
        models.DefenderAttack.target_position,
        models.DefenderAttack.damage,
    )
    .join(models.Defender.attacks)
    .where(models.Defender.invasion_id == bindparam("id"))
    .order_by(models.Defender.id, models.DefenderAttack.name)
)
_OWN_DEFENDERS = _DEFENDERS.where(models.Defender.user_id == bindparam("user_id"))

_Row = Row[*tuple[Any, ...]]


def find(db: Connection, server_id: int, **columns: int | None) -> Invasion | None:
    """Reads the whole invasion whose columns have these values, or of several, the last to end."""
    query = _INVASIONS.where(*(getattr(models.Invasion, k) == v for k, v in columns.items()))
    if (row := db.execute(query, {"server_id": server_id}).first()) is None:
        return None
    world, id = in_use(db, server_id), {"id": row.id}
    invaders = [_invader(world, one) for one in db.execute(_LINE, id)]
    line = standing(invaders)
    front, looks = _front(world, row, line, len(invaders)), {}
    if row.battle_number is None:
        looks = world.invader_looks({invader.name for invader in line})
        if front.boss:
            looks[invaders[-1].name] = world.look(front.boss)
    return Invasion(
        **vars(front),
        **_columns(row, _OF_THE_WHOLE),
        board=Board(row.board_channel_id, row.board_message_id) if row.board_message_id else None,
        starters=Starters(row.starters),
        open_members_id=row.open_members_id,
        invaders=invaders,
        looks=looks,
        defenders=_defenders(world, db.execute(_DEFENDERS, id)),
    )


def require(db: Connection, server_id: int, id: int) -> Invasion:
    """Reads an invasion that this transaction has seen."""
    if (invasion := find(db, server_id, id=id)) is None:
        raise LookupError(id)
    return invasion


def open_one(db: Connection, server_id: int, *, is_daily: bool) -> Invasion | None:
    return find(db, server_id, battle_number=None, is_daily=is_daily)


def open_ids(db: Connection, server_id: int) -> Sequence[int]:
    """Lists the open invasions, the daily one first."""
    return db.scalars(_OPEN_ID.order_by(_OTHER.is_daily.desc()), {"server_id": server_id}).all()


def front(db: Connection, server_id: int, id: int) -> Front | None:
    """Reads an invasion's front in one statement, or None if it is not open."""
    rows = db.execute(_FRONT, {"server_id": server_id, "id": id}).all()
    world = in_use(db, server_id)
    line = [_invader(world, row) for row in rows]
    return _front(world, rows[0], line, rows[0].total) if rows else None


def own_defenders(db: Connection, member: Actor, id: int) -> list[Defender]:
    rows = db.execute(_OWN_DEFENDERS, {"id": id, "user_id": member.user_id}).all()
    return _defenders(in_use(db, member.server_id), rows)


def is_daily_paused(db: Connection, server_id: int) -> bool:
    paused = select(Server.id).filter_by(id=server_id, daily=True, daily_check_at=None)
    return db.scalar(paused) is not None


def recent_strikers(db: Connection, server_id: int, now: datetime) -> int:
    """Counts the members who have struck lately."""
    counted = select(func.count()).where(
        AllowanceUse.server_id == server_id,
        AllowanceUse.kind == Kind.RECENT_STRIKE,
        AllowanceUse.expires_at > now,
    )
    return db.execute(counted).scalar_one()


def forget_striker(db: Connection, actor: Actor) -> None:
    db.execute(delete(AllowanceUse).filter_by(**actor.ids, kind=Kind.RECENT_STRIKE))


def _columns(row: _Row, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _front(world: World, row: _Row, line: list[Invader], total: int) -> Front:
    return Front(
        **_columns(row, _OF_A_FRONT),
        threat=Threat(row.threat, row.best_threat) if row.is_daily else None,
        has_boss=row.boss is not None,
        boss=world.species(row.boss) if row.boss else None,
        is_daily_running=row.is_daily_running,
        open_daily_id=row.open_daily_id,
        total=total,
        line=line,
    )


def _invader(world: World, row: _Row) -> Invader:
    type, *second = types_in_world(row.type, row.second_type, world.plays_as)
    return Invader(row.position, row.name, type, row.max_hp, row.hp, *second)


def _defenders(world: World, rows: Iterable[_Row]) -> list[Defender]:
    """Builds defenders from rows that each hold a defender and one attack that it brought."""
    defenders = []
    for _, group in groupby(rows, key=lambda row: row.id):
        first, *_ = own = list(group)
        types = types_in_world(first.type, first.second_type, world.plays_as)
        attacks = [Strike(row.turn, row.attack, row.target_position, row.damage) for row in own]
        unused = tuple(attack.attack for attack in attacks if not attack.turn)
        strikes = tuple(attack for attack in attacks if attack.turn)
        stored = _columns(first, (*_AS_SENT, "is_rewarded", "exp_gained", "prize"))
        defenders.append(Defender(**stored, types=types, unused=unused, strikes=strikes))
    return defenders
