"""The controls of spars and challenges."""

from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.shared.buttons import ACTIVE


class FightAction(StrEnum):
    ACCEPT = "fight.accept"
    DECLINE = "fight.decline"
    WITHDRAW = "fight.withdraw"
    FIGHTER_PAGE = "fight.page"
    PICK_FIGHTER = "fight.pick"
    SPAR = "fight.spar"
    REMATCH = "fight.rematch"
    LEARN_AND_SPAR = "fight.learn_spar"
    LEARN_AND_CHALLENGE = "fight.learn_challenge"
    LEARN_AND_ACCEPT = "fight.learn_accept"


def spar_button(monster_id: int = ACTIVE, label: str = "Spar") -> Button:
    """Whoever presses it spars: with that monster if it is theirs, or else their active one."""
    return button(label, FightAction.SPAR, monster_id, style=ButtonStyle.primary)
