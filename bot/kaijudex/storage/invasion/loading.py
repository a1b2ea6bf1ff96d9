"""An invasion as it stands, read from its tables."""

from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, select

from kaijudex.errors import NextStep, Refusal
from kaijudex.rules import invasion as rules
from kaijudex.rules.invasion import Invader
from kaijudex_db import models
from kaijudex_db.models import DefenderAttack


@dataclass(frozen=True)
class Strike:
    turn: int
    attack: str
    target_position: int
    damage: int


@dataclass(frozen=True)
class Defender:
    id: int
    user_id: int | None
    monster_id: int | None
    name: str
    is_at_home: bool
    exp_gained: int | None
    unused: tuple[str, ...]
    strikes: tuple[Strike, ...]

    @property
    def has_home_bonus(self) -> bool:
        return self.is_at_home and not self.strikes

    def damage(self, attack: str, target: Invader) -> int:
        """What this attack would do now."""
        return rules.strike_damage(attack, target, home_bonus=self.has_home_bonus)


@dataclass(frozen=True)
class Invasion:
    id: int
    starter_id: int | None
    continent: str
    deadline: datetime
    battle_number: int | None
    board: tuple[int, int] | None
    """The ids of the board's channel and message."""
    invaders: list[Invader]
    defenders: list[Defender]

    @property
    def is_open(self) -> bool:
        return self.battle_number is None

    @property
    def first_in_line(self) -> Invader | None:
        return rules.first_in_line(self.invaders)

    @property
    def standing(self) -> list[Invader]:
        return rules.standing(self.invaders)

    @property
    def strikes(self) -> list[tuple[Defender, Strike]]:
        """In the order in which they landed."""
        made = [(defender, strike) for defender in self.defenders for strike in defender.strikes]
        return sorted(made, key=lambda pair: pair[1].turn)

    def felled(self, strike: Strike) -> bool:
        on_target = [s for _, s in self.strikes if s.target_position == strike.target_position]
        return strike == on_target[-1] and not self.invaders[strike.target_position - 1].hp


def load(db: Connection, server_id: int, id: int | None = None) -> Invasion:
    """One of the server's invasions: without an id, the latest."""
    query = select(models.Invasion).filter_by(server_id=server_id)
    query = query.order_by(models.Invasion.id.desc()) if id is None else query.filter_by(id=id)
    if (row := db.execute(query.limit(1)).first()) is None:
        raise Refusal("There is no invasion here.", NextStep("Begin one with", "invasion start"))
    line = select(models.Invader).filter_by(invasion_id=row.id).order_by(models.Invader.position)
    return Invasion(
        id=row.id,
        starter_id=row.starter_id,
        continent=row.continent,
        deadline=row.deadline,
        battle_number=row.battle_number,
        board=(row.board_channel_id, row.board_message_id) if row.board_message_id else None,
        invaders=[Invader(r.position, r.name, r.type, r.max_hp, r.hp) for r in db.execute(line)],
        defenders=_defenders(db, row.id),
    )


def _defenders(db: Connection, invasion_id: int) -> list[Defender]:
    rows = db.execute(
        select(
            models.Defender,
            DefenderAttack.name.label("attack"),
            DefenderAttack.turn,
            DefenderAttack.target_position,
            DefenderAttack.damage,
        )
        .join(DefenderAttack)
        .where(models.Defender.invasion_id == invasion_id)
        .order_by(models.Defender.id, DefenderAttack.name)
    )
    return [_defender(list(attacks)) for _, attacks in groupby(rows, key=lambda row: row.id)]


def _defender(rows: list[Row[*tuple[Any, ...]]]) -> Defender:
    first = rows[0]
    return Defender(
        id=first.id,
        user_id=first.user_id,
        monster_id=first.monster_id,
        name=first.name,
        is_at_home=first.is_at_home,
        exp_gained=first.exp_gained,
        unused=tuple(row.attack for row in rows if row.turn is None),
        strikes=tuple(
            Strike(row.turn, row.attack, row.target_position, row.damage)
            for row in rows
            if row.turn is not None
        ),
    )
