"""What other features need of an invasion: its boards redrawn, its progress and its end."""

from dataclasses import replace
from datetime import datetime

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, Request
from kaijudex.language import _, ngettext
from kaijudex.rules.invasion.state import Front, Retreat


def updating_boards(request: Request, reply: Reply) -> Reply:
    """Has the invasion feature redraw the server's boards, once the reply is sent."""

    async def update(_: int | None) -> None:
        interaction = request.interaction
        interaction.client.dispatch("board_change", request.actor.server_id, interaction)

    return replace(reply, then=update)


def progress_of(front: Front) -> str:
    """Says how far it has come: in invaders, or in waves for the daily one, which has no end."""
    if front.is_daily:
        return ngettext(
            "{count} wave beaten (goal {goal})",
            "{count} waves beaten (goal {goal})",
            front.waves_beaten,
            goal=front.goal,
        )
    # Translators: counts invaders.
    return ngettext(
        "{count} of {total} defeated",
        "{count} of {total} defeated",
        front.fallen,
        total=front.total,
    )


def attacks_used(deadline: datetime) -> str:
    return _("Your attacks are all used. The invasion ends {when}.", when=format_dt(deadline, "R"))


def when_to_retreat(retreat: Retreat) -> str:
    """Says when a member can end an invasion early. Empty if they never can."""
    if retreat.is_allowed:
        return _("A retreat ends it now, as a loss.")
    if retreat.allowed_at is None:
        return ""
    return _("If nobody strikes, you can end it {when}.", when=format_dt(retreat.allowed_at, "R"))
