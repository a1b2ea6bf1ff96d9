"""Posting and editing in a channel, which unlike a reply needs permissions there."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import NamedTuple, TypeVar

import discord

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES, with_or_without_pictures
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.errors import Refusal, Unavailable
from kaijudex.language import _, lazy_pgettext
from kaijudex.rules.settings import ChannelProblem
from kaijudex.storage.store import Store

log = logging.getLogger(__name__)

T = TypeVar("T")

_THREAD_ARCHIVED = 50083
_TO_SHOW_A_CARD = {
    "view_channel": lazy_pgettext("Discord permission", "View Channel"),
    "embed_links": lazy_pgettext("Discord permission", "Embed Links"),
    "attach_files": lazy_pgettext("Discord permission", "Attach Files"),
}
# Without the one that applies, Discord denies Embed Links and Attach Files too.
_IN_A_CHANNEL = {"send_messages": lazy_pgettext("Discord permission", "Send Messages")}
_IN_A_THREAD = {
    "send_messages_in_threads": lazy_pgettext("Discord permission", "Send Messages in Threads")
}

NEEDED = {**_TO_SHOW_A_CARD, **_IN_A_CHANNEL, **_IN_A_THREAD}
"""Each permission for posting in a channel, and its name in Discord's settings."""

INVITE_PERMISSIONS = discord.Permissions(**dict.fromkeys(NEEDED, True))
_POSTS_AT_ONCE = 12
_SECONDS_WAITED_FOR_A_POST = 2
# If this many hang, Discord itself is in trouble, and replies need the remaining connections.
_MAX_POSTS_HANGING = 100
REQUESTS_A_POST = 2
"""One may ask about the channel, and one posts."""


def missing_permissions(granted: discord.Permissions, *, in_thread: bool) -> list[str]:
    needed = _TO_SHOW_A_CARD | (_IN_A_THREAD if in_thread else _IN_A_CHANNEL)
    return [name() for flag, name in needed.items() if not getattr(granted, flag)]


class Access(NamedTuple):
    """What the bot may do in a channel."""

    missing: list[str]
    """The permissions that it lacks for a card. Discord may blank one that is sent regardless."""
    may_attach: bool

    @classmethod
    def given(cls, granted: discord.Permissions, channel: object) -> "Access":
        but_for_pictures = granted | discord.Permissions(attach_files=True)
        in_thread = isinstance(channel, discord.Thread)
        return cls(missing_permissions(but_for_pictures, in_thread=in_thread), granted.attach_files)


_IN_A_DIRECT_MESSAGE = Access([], may_attach=True)


def access_for(interaction: discord.Interaction) -> Access:
    if interaction.guild_id is None:
        return _IN_A_DIRECT_MESSAGE
    return Access.given(interaction.app_permissions, interaction.channel)


def require_no_closed_thread(interaction: discord.Interaction) -> None:
    """Refuses a private thread without the bot, which permissions do not show."""
    thread = interaction.channel
    if not isinstance(thread, discord.Thread) or not thread.is_private():
        return
    # Discord tells the bot of a private thread only once it can see it.
    is_known = interaction.client.get_channel(thread.id) is not None
    if not (is_known or interaction.app_permissions.manage_threads):
        raise Refusal(
            _(
                "I cannot post in this private thread, so nothing was saved. Mention me here to "
                "add me and try again, or do this in another channel."
            )
        )


def may_ping(guild: discord.Guild | None, role_id: int, channel_id: int | None) -> bool:
    """Tells whether the role exists, and the bot's mention of it in that channel would notify."""
    if not (guild and (role := guild.get_role(role_id))):
        return False
    channel = guild.get_channel_or_thread(channel_id or 0)
    granted = channel.permissions_for(guild.me) if channel else guild.me.guild_permissions
    return role.mentionable or granted.mention_everyone


async def access_to(client: discord.Client, channel_id: int) -> Access:
    """Finds what the bot may do in a channel. If that takes a request, its refusal is raised."""
    channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
    if isinstance(channel, discord.abc.PrivateChannel):
        return _IN_A_DIRECT_MESSAGE
    if channel.guild.unavailable or not channel.guild.me:
        raise Unavailable("Discord has not said what I may do in that server.")
    return Access.given(channel.permissions_for(channel.guild.me), channel)


async def deliver(
    dispatcher: Dispatcher,
    server_id: int,
    reply: Reply,
    access: Access,
    send: Callable[[Reply], Awaitable[T]],
) -> T:
    permitted = reply if access.may_attach else reply.without_pictures()
    return await with_or_without_pictures(
        send, await dispatcher.finisher.finish(permitted, server_id)
    )


def is_final(error: Exception) -> bool:
    """Tells whether the channel or message is gone or forbidden, so that no retry could succeed."""
    is_archived = getattr(error, "code", None) == _THREAD_ARCHIVED
    return is_archived or isinstance(error, discord.NotFound | discord.Forbidden)


@contextmanager
def failures_logged(work: str) -> Iterator[None]:
    """Logs a failure and carries on, for work that no member waits for."""
    try:
        yield
    except (Unavailable, *DISCORD_FAILURES) as error:
        log.warning("%s did not go through this time: %s", work, error)
    except Exception:
        log.exception("%s failed", work)


async def tend_each(
    dispatcher: Dispatcher,
    servers_due: Callable[[Store, datetime], list[int]],
    tend: Callable[[Dispatcher, int], Awaitable[None]],
    work: str,
) -> list[int]:
    """Tends this process's servers that are due, a few at a time, and returns their ids.

    A slow one is left to finish by itself, and is not tended again until it has.
    """
    due = await dispatcher.workers.reads.run(servers_due, dispatcher.store, discord.utils.utcnow())
    own, background = [*filter(dispatcher.is_on_our_shards, due)], dispatcher.background
    waiting = (id for id in own if (tend, id) not in background.tasks)

    async def tend_one(server_id: int) -> None:
        with failures_logged(f"{work} of server {server_id}"):
            await tend(dispatcher, server_id)

    async def one_after_another() -> None:
        for server_id in waiting:
            if dispatcher.is_closing or len(background.tasks) > _MAX_POSTS_HANGING:
                return
            task = background.start((tend, server_id), partial(tend_one, server_id))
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
    """Posts, and returns the message's id. Given a nonce again, Discord gives the first one's."""
    channel = dispatcher.client.get_partial_messageable(channel_id)

    async def send(finished: Reply) -> int:
        return (await channel.send(**finished.as_new_message(), nonce=nonce)).id

    return await deliver(dispatcher, server_id, reply, access, send)


def problem_from(error: discord.HTTPException) -> ChannelProblem:
    """Returns why the channel is lost. An error that a retry may mend is raised again."""
    if not is_final(error):
        raise error
    is_gone = isinstance(error, discord.NotFound)
    return ChannelProblem.CHANNEL_GONE if is_gone else ChannelProblem.FORBIDDEN
