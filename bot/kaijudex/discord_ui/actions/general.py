"""The controls of the guide, the leaderboard, privacy and moderation."""

from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Row


class GeneralAction(StrEnum):
    LEADERBOARD_PAGE = "leaderboard.page"
    LEADERBOARD_MEASURE = "leaderboard.measure"
    ERASE = "privacy.delete"
    RESET_MEMBER = "manage.reset"
    CANCEL = "cancel"


def confirmation(label: str, action: str, *numbers: int) -> Row:
    return [
        button(label, action, *numbers, style=ButtonStyle.danger),
        button("Cancel", GeneralAction.CANCEL),
    ]
