"""What other features need of an invasion: its boards redrawn, and how it ends."""

from dataclasses import replace
from datetime import datetime

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, Request
from kaijudex.language import _
from kaijudex.rules.invasion.state import Retreat


def updating_boards(request: Request, reply: Reply) -> Reply:
    """Has the invasion feature redraw the server's boards, once the reply is sent."""

    async def update(_: int | None) -> None:
        interaction = request.interaction
        interaction.client.dispatch("board_change", request.actor.server_id, interaction)

    return replace(reply, then=update)


def attacks_used(deadline: datetime) -> str:
    return _("Your attacks are all used. The invasion ends {when}.", when=format_dt(deadline, "R"))


def when_to_retreat(retreat: Retreat) -> str:
    """Says when a member can end an invasion early. Empty if they never can."""
    if retreat.is_allowed:
        return _("A retreat ends it now, as a loss.")
    if retreat.allowed_at is None:
        return ""
    return _("If nobody strikes, you can end it {when}.", when=format_dt(retreat.allowed_at, "R"))
