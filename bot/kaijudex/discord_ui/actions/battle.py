"""The controls of battles and history."""

from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import Button, button


class BattleAction(StrEnum):
    TYPED_BATTLE = "battle.typed"
    NEW_BATTLE = "battle.new"
    REPLAY = "battle.replay"
    REPLAY_STEP = "battle.step"
    HISTORY_PAGE = "history.page"
    HISTORY_ENTRY = "history.entry"


def replay_button(number: int) -> Button:
    return button("Replay", BattleAction.REPLAY, number, style=ButtonStyle.primary, emoji="▶️")


def new_battle_button(label: str = "New battle") -> Button:
    """It opens the form for typing names."""
    return button(label, BattleAction.NEW_BATTLE)
