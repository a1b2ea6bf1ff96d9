"""The controls of spars and challenges."""

from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.actions.monster import ACTIVE
from kaijudex.discord_ui.framework.controls import Button, button


class FightAction(StrEnum):
    ACCEPT = "fight.accept"
    DECLINE = "fight.decline"
    FIGHTER_PAGE = "fight.page"
    PICK_FIGHTER = "fight.pick"
    SPAR = "fight.spar"


def spar_button(monster_id: int = ACTIVE, label: str = "Spar") -> Button:
    return button(label, FightAction.SPAR, monster_id, style=ButtonStyle.primary)
