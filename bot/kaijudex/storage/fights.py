"""Fights into history and out again."""

from typing import Any

from sqlalchemy import Row

from kaijudex.rules.fight import Blow, Bout
from kaijudex.rules.fight_result import FightResult, Side


def from_row(row: Row[Any]) -> FightResult:
    """From a row of `select(Fight)`."""
    sides = (
        Side(row.challenger_id, row.challenger_monster, (row.challenger_type,)),
        Side(row.opponent_id, row.opponent_monster, (row.opponent_type,)),
    )
    bout = Bout(tuple(row.bout["hp"]), tuple(Blow(*blow) for blow in row.bout["blows"]))
    return FightResult(row.number, row.fought_at, row.is_spar, sides, bout)
