"""What a handler is given: who is asking, and the ways to have work done."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ParamSpec, TypeVar, cast

import discord

from kaijudex import separate_process
from kaijudex.actor import Actor
from kaijudex.catalogues import language_for
from kaijudex.discord_ui.framework.controls import form_values
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.finishing import Finisher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.workers import Workers
from kaijudex.errors import Refusal
from kaijudex.formats.limits import FileKind
from kaijudex.language import _
from kaijudex.services import admission
from kaijudex.storage.store import Service, Store

P = ParamSpec("P")
T = TypeVar("T")

# Reading this much takes a few milliseconds: far less than starting a process.
_MAX_SMALL_FILE_BYTES = 64 * 1024
_DOWNLOAD_SECONDS = 60


@dataclass
class Request:
    """One interaction, as its handler sees it."""

    interaction: discord.Interaction
    actor: Actor
    store: Store
    workers: Workers
    finisher: Finisher
    _is_counted: bool = False

    @property
    def form(self) -> dict[str, str]:
        """What was typed into a form, by its fields' names."""
        return form_values(cast(dict[str, Any], self.interaction.data))

    @cached_property
    def members_language(self) -> str:
        return language_for(self.interaction.locale.value)

    def language(self) -> str:
        """The one to reply in."""
        return self.store.fixed_languages.get(self.actor.server_id) or self.members_language

    def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.reads.run(service, self.store, self.actor, *args, **kwargs)

    def write(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.writes.run(service, self.store, self.actor, *args, **kwargs)

    async def run_slowly(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For a use case that grows with the server's data. It is costly, and waits its turn."""
        await self._count(admission.count_costly)
        work = partial(service, self.store, self.actor, *args, **kwargs)
        return await self.workers.slow.run_in_turn(self.actor.server_id, work)

    async def run_in_process(
        self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """For a pure function that computes for long. It is costly, and waits its turn."""
        await self._count(admission.count_costly)
        work = partial(function, *args, **kwargs)
        pool = self.workers.processes
        return await pool.run_in_turn(self.actor.server_id, separate_process.call, work)

    def parse(self, reader: Callable[[bytes], T], data: bytes, size: int = 0) -> Awaitable[T]:
        """Run a pure function of a file. `size` is the file's own, if `data` is compressed."""
        if max(size, len(data)) <= _MAX_SMALL_FILE_BYTES:
            return self.workers.small_files.run_in_turn(self.actor.server_id, reader, data)
        return self.run_in_process(reader, data)

    async def count_upload(self) -> None:
        await self._count(admission.count_upload)

    @asynccontextmanager
    async def download(self, file: discord.Attachment, kind: FileKind) -> AsyncIterator[bytes]:
        kind.check_size(file.size)
        await self.count_upload()
        is_large = file.size > _MAX_SMALL_FILE_BYTES
        async with (
            self.workers.large_downloads.take(self.actor.server_id) if is_large else nullcontext()
        ):
            try:
                async with asyncio.timeout(_DOWNLOAD_SECONDS):
                    data = await file.read()
            except DISCORD_FAILURES:
                raise Refusal(
                    _("I could not download that file from Discord. Attach it again.")
                ) from None
            yield data

    async def show_progress(self, line: str) -> None:
        """In the placeholder of a reply that was deferred. The reply replaces it."""
        if self.interaction.response.is_done():
            with suppress(*DISCORD_FAILURES):
                await self.interaction.edit_original_response(content=line)

    async def edit_elsewhere(self, channel_id: int, message_id: int, reply: Reply) -> None:
        """Edit an earlier message. Unlike a reply, this needs permissions in its channel."""
        reply = await self.finisher.finish(reply, self.actor.server_id)
        channel = self.interaction.client.get_partial_messageable(channel_id)
        await channel.get_partial_message(message_id).edit(**reply.as_edit())

    async def _count(self, count: Service[[], None]) -> None:
        """A request counts against one rate limit, once."""
        if not self._is_counted:
            self._is_counted = True
            await self.write(count)
