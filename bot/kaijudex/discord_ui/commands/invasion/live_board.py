"""Keeps an invasion's board up to date. The member's own answer never waits for this."""

from dataclasses import replace

from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.screens.invasion.board import board
from kaijudex.services.invasion import start_and_end
from kaijudex.storage.invasion.loading import Invasion

# For each board that is being edited, by message id: whether it must be edited again.
_edits_under_way: dict[int, bool] = {}


def as_the_board(request: Request, invasion: Invasion) -> Reply:
    """The board, as the message that strikes will update from now on."""

    async def remember(message_id: int | None) -> None:
        channel_id = request.interaction.channel_id
        if channel_id and message_id and (channel_id, message_id) != invasion.board:
            await request.write(start_and_end.move_board, invasion.id, channel_id, message_id)

    return replace(board(invasion), then=remember if invasion.is_open else None)


def updating_the_board(request: Request, invasion: Invasion, reply: Reply) -> Reply:
    async def update(_: int | None) -> None:
        if invasion.board:
            await _redraw(request, invasion.id, *invasion.board)

    return replace(reply, then=update)


async def _redraw(request: Request, invasion_id: int, channel_id: int, message_id: int) -> None:
    """One edit at a time, each of the newest state: no edit overtakes another, and a flurry of
    strikes costs few of the edits that Discord allows."""
    is_under_way = message_id in _edits_under_way
    _edits_under_way[message_id] = True
    if is_under_way:
        return
    try:
        while _edits_under_way[message_id]:
            _edits_under_way[message_id] = False
            invasion = await request.read(start_and_end.show, invasion_id)
            await request.edit_elsewhere(channel_id, message_id, board(invasion))
    finally:
        del _edits_under_way[message_id]
