"""The controls of battles and history."""

from enum import StrEnum


class BattleAction(StrEnum):
    TYPED_BATTLE = "battle.typed"
    HISTORY_PAGE = "history.page"
