"""What a handler is given: who is asking, and the ways to have work done."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import ParamSpec, Self, TypeVar

import discord

from kaijudex import separate_process
from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.member_names import MemberNames
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.workers import Workers
from kaijudex.errors import Refusal
from kaijudex.formats.limits import FileKind
from kaijudex.storage import allowances
from kaijudex.storage.store import Service, Store

P = ParamSpec("P")
T = TypeVar("T")

# Reading this much takes a few milliseconds: far less than starting a process.
_MAX_SMALL_FILE_BYTES = 64 * 1024
_DOWNLOAD_SECONDS = 60


@dataclass(frozen=True)
class Request:
    interaction: discord.Interaction
    actor: Actor
    store: Store
    workers: Workers
    member_names: MemberNames

    def about(self, user_id: int) -> Self:
        """For reading a public list that is another member's, in the same server."""
        return replace(self, actor=Actor(self.actor.server_id, user_id, self.actor.now))

    def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.reads.run(service, self.store, self.actor, *args, **kwargs)

    def write(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.writes.run(service, self.store, self.actor, *args, **kwargs)

    def read_slowly(
        self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Awaitable[T]:
        return self.workers.slow.run(service, self.store, self.actor, *args, **kwargs)

    def parse(self, reader: Callable[[bytes], T], data: bytes, size: int = 0) -> Awaitable[T]:
        """Run a pure function of a file. `size` is the file's own, if `data` is compressed."""
        if max(size, len(data)) <= _MAX_SMALL_FILE_BYTES:
            return self.workers.reads.run(reader, data)
        return self.workers.large_files.run(separate_process.call, reader, data)

    async def edit_elsewhere(self, channel_id: int, message_id: int, reply: Reply) -> None:
        """Edit an earlier message. Unlike a reply, this needs permissions in its channel."""
        await self.member_names.fill_in(reply.embed, self.interaction.guild)
        channel = self.interaction.client.get_partial_messageable(channel_id)
        await channel.get_partial_message(message_id).edit(**reply.as_edit())

    @asynccontextmanager
    async def download(self, file: discord.Attachment, kind: FileKind) -> AsyncIterator[bytes]:
        kind.check_size(file.size)
        await self.read(allowances.check_upload_rate)
        is_large = file.size > _MAX_SMALL_FILE_BYTES
        async with self.workers.large_downloads if is_large else nullcontext():
            try:
                async with asyncio.timeout(_DOWNLOAD_SECONDS):
                    data = await file.read()
            except DISCORD_FAILURES:
                raise Refusal(
                    "I could not download that file from Discord. Attach it again."
                ) from None
            yield data
