"""What an invasion gives those who strike in it."""

from enum import Enum, auto

from kaijudex.rules.invasion.defenders import Defender
from kaijudex.rules.invasion.state import Invasion

FIRST_STRIKE_EXP = 5
EXP_A_WAVE = 3
MAX_WAVES_PAID = 10
PAID_INVASIONS_A_DAY = 1
"""Besides the daily one."""
PRIZES_A_DAY = 1
"""A won daily invasion gives its prize even past this."""
MAX_UNPAID_KEPT = 20
"""How many invasions that paid nobody stay in a server's history."""


class Practice(Enum):
    """Why an invasion does not pay a member."""

    DAILY_IS_OPEN = auto()
    HAD_TODAYS = auto()
    DELETED_DATA = auto()
    """They deleted their data after sending a monster, so what it has paid them is unknown."""


def wave_exp(waves_beaten: int) -> int:
    return EXP_A_WAVE * min(waves_beaten, MAX_WAVES_PAID)


def exp_owed(invasion: Invasion) -> list[tuple[Defender, int]]:
    """At its end. A monster whose first strike was not paid at the time gets that too."""
    total = FIRST_STRIKE_EXP + wave_exp(invasion.waves_beaten)
    return [
        (defender, owed)
        for part in invasion.contributions
        if part.is_paid
        for defender in part.defenders
        if (owed := total - (defender.exp_gained or 0))
    ]
