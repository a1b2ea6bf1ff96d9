"""Lets any feature have the invasion's boards redrawn."""

from dataclasses import replace

from kaijudex.discord_ui.framework import Reply, Request


def updating_boards(request: Request, reply: Reply) -> Reply:
    """Once the reply is sent, tells the client, which has the invasion feature redraw them."""

    async def update(_: int | None) -> None:
        interaction = request.interaction
        interaction.client.dispatch("board_change", request.actor.server_id, interaction)

    return replace(reply, then=update)
