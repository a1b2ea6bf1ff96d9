"""The controls of spars and challenges."""

from enum import StrEnum


class FightAction(StrEnum):
    ACCEPT = "fight.accept"
    DECLINE = "fight.decline"
    FIGHTER_PAGE = "fight.page"
    PICK_FIGHTER = "fight.pick"
