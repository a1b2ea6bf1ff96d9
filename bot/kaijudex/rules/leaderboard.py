"""A server's members, ranked."""

from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from kaijudex.rules.paging import Paging


class Measure(IntEnum):
    """What members are ranked by."""

    EXP = 0
    SPECIES_CAUGHT = 1
    INVADERS_FELLED = 2
    EXP_THIS_WEEK = 3


class RankedMember(NamedTuple):
    rank: int
    """Members who are level share one."""
    user_id: int
    totals: tuple[int, int, int]
    """Lifetime exp, species caught and invaders felled."""
    score: int
    """By the measure that they are ranked by."""


class Leaderboard(NamedTuple):
    standings: list[RankedMember]
    measure: Measure
    paging: Paging
    week_ends_at: datetime | None
    """Only in the week's ranking."""
