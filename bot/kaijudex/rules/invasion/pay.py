"""What an invasion gives those who struck in it."""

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
