"""The schedule's job for invasions: it posts the daily one, and closes boards that have expired."""

import logging
from functools import partial

import discord

from kaijudex.discord_ui.features.invasion.board import board
from kaijudex.discord_ui.features.invasion.live_board import update_boards
from kaijudex.discord_ui.framework import channels
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.shared import home_channel
from kaijudex.rules.invasion.state import Board
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.services.invasion import daily

log = logging.getLogger(__name__)

# An edit, and the members' names on it.
_MOST_REQUESTS_TO_CLOSE_A_BOARD = 13


async def tend_invasions(dispatcher: Dispatcher) -> None:
    if due := await home_channel.tend_each(dispatcher, daily.servers_due, _tend):
        dispatcher.background.start(_close_boards, partial(_close_boards, dispatcher, due))


async def _close_boards(dispatcher: Dispatcher, server_ids: list[int]) -> None:
    """Close the servers' stale boards, whenever no post is waiting for Discord's rate."""
    for server_id in server_ids:
        async with dispatcher.background.posting:
            await dispatcher.background.pace(_MOST_REQUESTS_TO_CLOSE_A_BOARD)
        update_boards(dispatcher, server_id)


async def _tend(dispatcher: Dispatcher, server_id: int) -> None:
    with channels.failures_logged(f"The daily invasion of server {server_id}"):
        await _post_if_due(dispatcher, server_id)


async def _post_if_due(dispatcher: Dispatcher, server_id: int) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    if (channel_id := await write(daily.look, store, server_id, discord.utils.utcnow())) is None:
        return
    await dispatcher.background.pace(home_channel.REQUESTS_A_POST)
    try:
        problem = await _post(dispatcher, server_id, channel_id)
    except discord.HTTPException as error:
        problem = home_channel.problem_from(error)
    if problem:
        log.info("Server %d's daily invasion is turned off: %s", server_id, problem)
        await write(daily.turn_off, store, server_id, channel_id, problem, discord.utils.utcnow())


async def _post(dispatcher: Dispatcher, server_id: int, channel_id: int) -> DailyProblem | None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    # Checked first, so that no invasion begins that cannot be shown.
    if (access := await channels.access_to(dispatcher.client, channel_id)).missing:
        return DailyProblem.FORBIDDEN
    seed = dispatcher.rng.getrandbits(63)
    if invasion := await write(daily.begin, store, server_id, discord.utils.utcnow(), seed):
        reply, nonce = board(invasion), f"daily-{invasion.id}"
        message_id = await home_channel.post(
            dispatcher, server_id, channel_id, reply, access, nonce
        )
        where = (server_id, invasion.id, Board(channel_id, message_id))
        await write(daily.posted, store, *where, discord.utils.utcnow())
    return None
