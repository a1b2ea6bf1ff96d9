"""A member's own data."""

from kaijudex.discord_ui.actions.general import GeneralAction, confirmation
from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.shared.cards import RED, card


def export(data: bytes) -> Reply:
    embed = card(
        "Your data in this server",
        "The file holds all that I keep about you here. To remove it, use `/privacy delete`.",
    )
    return Reply(embed, files=[File("kaijudex-data.json", data)])


def confirm_delete(member_id: int) -> Reply:
    embed = card(
        "Delete your data in this server?",
        "Your monsters, catches, scores and uploaded battles go for good. "
        "Fights and invasions that you shared stay, without your name.",
        colour=RED,
        footer=["Today's limits are not reset", "Get a copy first with /privacy export"],
    )
    return Reply(embed, [confirmation("Delete my data", GeneralAction.ERASE, member_id)])
