"""The schedule's job for invasions: it posts the daily one, and closes boards that have expired."""

import asyncio
import logging

import discord

from kaijudex.discord_ui.features.invasion.board import board
from kaijudex.discord_ui.features.invasion.live_board import update_boards
from kaijudex.discord_ui.framework import channels
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.rules.invasion.state import Board
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.services.invasion import daily

log = logging.getLogger(__name__)

# A server costs a post, an edit and the names on that edit: some 13 requests at most. This keeps
# all processes together under Discord's 50 a second, with room for members' boards.
SECONDS_A_SERVER = 0.3


async def tend_invasions(dispatcher: Dispatcher) -> None:
    """Each process serves its own shards' servers, whose permissions it knows."""
    due = await dispatcher.workers.reads.run(
        daily.servers_due, dispatcher.store, discord.utils.utcnow()
    )
    shard_count = dispatcher.client.shard_count or 1
    own_shards = dispatcher.store.settings.shard_ids or range(shard_count)
    own = [id for id in due if (id >> 22) % shard_count in own_shards]
    for place, server_id in enumerate(own):
        if place:
            await asyncio.sleep(SECONDS_A_SERVER * shard_count / len(own_shards))
        if dispatcher.is_closing:
            return
        with channels.failures_logged(f"The daily invasion of server {server_id}"):
            await _tend(dispatcher, server_id)
        update_boards(dispatcher, server_id)


async def _tend(dispatcher: Dispatcher, server_id: int) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    if (channel_id := await write(daily.look, store, server_id, discord.utils.utcnow())) is None:
        return
    try:
        problem = await _post(dispatcher, server_id, channel_id)
    except discord.HTTPException as error:
        if not channels.is_final(error):
            raise
        is_gone = isinstance(error, discord.NotFound)
        problem = DailyProblem.CHANNEL_GONE if is_gone else DailyProblem.FORBIDDEN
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
        channel = dispatcher.client.get_partial_messageable(channel_id)
        nonce = f"daily-{invasion.id}"  # Given it again, Discord returns the first message.
        message = await channels.deliver(
            dispatcher,
            server_id,
            board(invasion),
            access,
            lambda reply: channel.send(**reply.as_new_message(), nonce=nonce),
        )
        where = (server_id, invasion.id, Board(channel_id, message.id))
        await write(daily.posted, store, *where, discord.utils.utcnow())
    return None
