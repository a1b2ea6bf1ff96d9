"""What a member reads, and the host's log says, when a request is refused or fails."""

from discord import Embed

from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import DESCRIPTION, plain

_AMBER = 0xE0A030


def refusal(message: str, reference: str | None = None) -> Reply:
    embed = Embed(description=plain(message, DESCRIPTION // 2), colour=_AMBER)
    if reference:
        embed.set_footer(text=f"Reference {reference}")
    return Reply(embed, force_private=True)
