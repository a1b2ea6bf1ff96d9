"""The Cancel button of every question."""

from kaijudex.discord_ui.framework import Reply, Request, control
from kaijudex.discord_ui.shared.buttons import SharedAction, cancelled
from kaijudex.services import admission


@control(SharedAction.CANCEL)
async def cancel(request: Request) -> Reply:
    await request.read(admission.admit, even_if_blocked=True)
    return cancelled()
