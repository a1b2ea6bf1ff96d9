"""What the jobs that post in servers' home channels share."""

import asyncio
from collections.abc import AsyncIterator, Callable
from datetime import datetime

import discord

from kaijudex.discord_ui.framework import Reply, Store, channels
from kaijudex.discord_ui.framework.channels import Access
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.rules.server_settings import DailyProblem

# A server costs a post, an edit and the names on that edit: some 13 requests at most. This keeps
# all processes together under Discord's 50 a second, with room for members' boards.
SECONDS_A_SERVER = 0.3


async def own_servers(
    dispatcher: Dispatcher, servers_due: Callable[[Store, datetime], list[int]]
) -> AsyncIterator[int]:
    """One at a time. Each process serves its own shards' servers, whose permissions it knows."""
    due = await dispatcher.workers.reads.run(servers_due, dispatcher.store, discord.utils.utcnow())
    shard_count = dispatcher.client.shard_count or 1
    own_shards = dispatcher.store.settings.shard_ids or range(shard_count)
    for place, server_id in enumerate(id for id in due if (id >> 22) % shard_count in own_shards):
        if place:
            await asyncio.sleep(SECONDS_A_SERVER * shard_count / len(own_shards))
        if dispatcher.is_closing:
            return
        yield server_id


async def post(
    dispatcher: Dispatcher,
    server_id: int,
    channel_id: int,
    reply: Reply,
    access: Access,
    nonce: str,
) -> int:
    """Gives the message's id. Given a nonce again, Discord returns the first message."""
    channel = dispatcher.client.get_partial_messageable(channel_id)

    async def send(finished: Reply) -> int:
        return (await channel.send(**finished.as_new_message(), nonce=nonce)).id

    return await channels.deliver(dispatcher, server_id, reply, access, send)


def problem_from(error: discord.HTTPException) -> DailyProblem:
    """Why the channel is lost. An error that a retry may mend is raised again."""
    if not channels.is_final(error):
        raise error
    is_gone = isinstance(error, discord.NotFound)
    return DailyProblem.CHANNEL_GONE if is_gone else DailyProblem.FORBIDDEN
