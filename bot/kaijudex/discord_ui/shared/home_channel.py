"""What the jobs that post in servers' home channels share."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import datetime
from functools import partial
from typing import Any

import discord

from kaijudex.discord_ui.framework import Reply, Store, channels
from kaijudex.discord_ui.framework.channels import Access
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.rules.settings import ChannelProblem

_POSTS_AT_ONCE = 12
_SECONDS_WAITED_FOR_A_POST = 2
# If this many hang, Discord itself is in trouble, and replies need the remaining connections.
_MAX_POSTS_HANGING = 100

REQUESTS_A_POST = 2
"""One may ask about the channel, and one posts."""


async def tend_each(
    dispatcher: Dispatcher,
    servers_due: Callable[[Store, datetime], list[int]],
    tend: Callable[[Dispatcher, int], Coroutine[Any, Any, None]],
) -> list[int]:
    """Tend this process's servers that are due, a few at a time, and return their ids.

    A slow one is left to finish by itself, and is not tended again until it has.
    """
    due = await dispatcher.workers.reads.run(servers_due, dispatcher.store, discord.utils.utcnow())
    own, background = [*filter(dispatcher.is_on_our_shards, due)], dispatcher.background
    waiting = (id for id in own if (tend, id) not in background.tasks)

    async def one_after_another() -> None:
        for server_id in waiting:
            if dispatcher.is_closing or len(background.tasks) > _MAX_POSTS_HANGING:
                return
            task = background.start((tend, server_id), partial(tend, dispatcher, server_id))
            await asyncio.wait([task], timeout=_SECONDS_WAITED_FOR_A_POST)

    lanes = [asyncio.create_task(one_after_another()) for _ in own[:_POSTS_AT_ONCE]]
    for lane in lanes:
        background.posting.add(lane)
        lane.add_done_callback(background.posting.discard)
    await asyncio.gather(*lanes)
    return own


async def post(
    dispatcher: Dispatcher,
    server_id: int,
    channel_id: int,
    reply: Reply,
    access: Access,
    nonce: str,
) -> int:
    """Post, and return the message's id. Given a nonce again, Discord returns the first message."""
    channel = dispatcher.client.get_partial_messageable(channel_id)

    async def send(finished: Reply) -> int:
        return (await channel.send(**finished.as_new_message(), nonce=nonce)).id

    return await channels.deliver(dispatcher, server_id, reply, access, send)


def problem_from(error: discord.HTTPException) -> ChannelProblem:
    """Return why the channel is lost. An error that a retry may mend is raised again."""
    if not channels.is_final(error):
        raise error
    is_gone = isinstance(error, discord.NotFound)
    return ChannelProblem.CHANNEL_GONE if is_gone else ChannelProblem.FORBIDDEN
