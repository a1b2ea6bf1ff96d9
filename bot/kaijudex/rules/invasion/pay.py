"""What an invasion gives those who struck in it."""

from random import Random
from typing import NamedTuple

from kaijudex.rules.invasion.defenders import Defender
from kaijudex.rules.invasion.state import Invasion
from kaijudex.rules.monster import LOSS_EXP, WIN_EXP

PAID_INVASIONS_A_DAY = 1
"""Besides the daily one. A member's others are practice."""
PRIZES_A_DAY = 1
TEAM_SIZE = 2
TEAM_FACTOR = 2
MAX_UNPAID_KEPT = 20
"""How many invasions that paid nobody stay in a server's history."""


def exp_for(strikers: int, *, is_won: bool) -> int:
    """For each of a paid member's own monsters that struck."""
    return (WIN_EXP if is_won else LOSS_EXP) * (TEAM_FACTOR if strikers >= TEAM_SIZE else 1)


class Payout(NamedTuple):
    """What one member is owed when an invasion ends."""

    user_id: int
    defenders: list[Defender]
    exp_each: int
    prize_draw: Random | None
    """None if no prize was won."""


def payouts(invasion: Invasion) -> list[Payout]:
    is_won, parts = invasion.is_won, invasion.contributions
    exp = exp_for(len(parts), is_won=is_won)
    return [
        Payout(id, part.defenders, exp, Random(invasion.seed + id) if is_won else None)
        for part in parts
        if part.is_paid and (id := part.user_id) is not None
    ]
