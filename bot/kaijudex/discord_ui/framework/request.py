"""What a handler is given: who is asking, and the ways to have work done."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ParamSpec, TypeVar, cast

import discord

from kaijudex import separate_process
from kaijudex.actor import Actor
from kaijudex.discord_ui.framework.controls import form_values
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.discord_ui.framework.finishing import Finisher
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.workers import DIRECT_MESSAGES, Workers
from kaijudex.errors import Refusal
from kaijudex.formats.decoding import code_page_of
from kaijudex.formats.limits import FileKind
from kaijudex.language import _, language_for
from kaijudex.services import admission
from kaijudex.storage.store import Service, Store

P = ParamSpec("P")
T = TypeVar("T")

# Reading this much takes a few milliseconds: far less than starting a process.
_MAX_SMALL_FILE_BYTES = 64 * 1024
MAX_LIGHT_FILE_BYTES = 256 * 1024
"""Reading a larger file is heavy work."""
_DOWNLOAD_SECONDS = 60


@dataclass
class Request:
    """One interaction, as its handler sees it."""

    interaction: discord.Interaction
    actor: Actor
    store: Store
    workers: Workers
    finisher: Finisher
    file_bytes: int = 0
    """The size of the files that came with it, and that go with its reply."""
    _is_counted: bool = False
    _heavy_turn: AsyncExitStack | None = None

    @property
    def turn(self) -> int:
        """Names the server in whose turn this request's work is done."""
        return DIRECT_MESSAGES if self.actor.is_direct else self.actor.server_id

    @property
    def form(self) -> dict[str, str]:
        """Returns what was typed into a form, by its fields' names."""
        return form_values(cast(dict[str, Any], self.interaction.data))

    @cached_property
    def members_language(self) -> str:
        return language_for(self.interaction.locale.value)

    def language(self) -> str:
        """Returns the language to reply in."""
        return self.store.fixed_languages.get(self.actor.server_id) or self.members_language

    @property
    def code_page(self) -> str | None:
        """Guesses a non-Unicode upload's encoding: the member's, or else the server's."""
        member, server = self.interaction.locale, self.interaction.guild_locale
        return code_page_of(member.value, self.language(), server and server.value)

    def read(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.reads.run(service, self.store, self.actor, *args, **kwargs)

    def write(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self.workers.writes.run(service, self.store, self.actor, *args, **kwargs)

    async def read_slowly(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a query that grows with the server's data, but whose answer is small."""
        await self._count(admission.count_costly)
        work = partial(service, self.store, self.actor, *args, **kwargs)
        return await self.workers.slow.run_in_turn(self.turn, work)

    async def run_slowly(self, service: Service[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a use case that may take much memory, as heavy work."""
        return await self._run_heavy(partial(service, self.store, self.actor, *args, **kwargs))

    async def run_in_process(
        self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs a pure function that computes for long, as heavy work in a process of its own."""
        work = partial(function, *args, **kwargs)
        return await self._run_heavy(partial(separate_process.call, work))

    async def parse(self, reader: Callable[[bytes], T], data: bytes, size: int = 0) -> T:
        """Runs a pure function of a file. `size` is the file's own, if `data` is compressed."""
        size = max(size, len(data))
        if size <= _MAX_SMALL_FILE_BYTES:
            return await self.workers.small_files.run_in_turn(self.turn, reader, data)
        if size > MAX_LIGHT_FILE_BYTES:
            return await self.run_in_process(reader, data)
        await self._count(admission.count_costly)
        work = partial(reader, data)
        return await self.workers.slow.run_in_turn(self.turn, separate_process.call, work)

    async def end_heavy_turn(self) -> None:
        """Lets other requests do heavy work. The dispatcher calls this once it has the reply."""
        if turn := self._heavy_turn:
            self._heavy_turn = None
            await turn.aclose()

    async def count_upload(self) -> None:
        await self._count(admission.count_upload)

    @asynccontextmanager
    async def download(self, file: discord.Attachment, kind: FileKind) -> AsyncIterator[bytes]:
        """Downloads a file. A large one holds its room in memory until the block ends."""
        kind.check_size(file.size)
        await self.count_upload()
        self.file_bytes += file.size
        async with AsyncExitStack() as held:
            if file.size > MAX_LIGHT_FILE_BYTES:
                # It is in memory twice while it arrives, and while a zip is unpacked.
                room = self.workers.large_downloads.take(self.turn, 2 * file.size)
                await held.enter_async_context(room)
            try:
                async with asyncio.timeout(_DOWNLOAD_SECONDS):
                    data = await file.read()
            except DISCORD_FAILURES:
                raise Refusal(
                    _("I could not download that file from Discord. Attach it again.")
                ) from None
            yield data

    async def show_progress(self, line: str) -> None:
        """Shows a line in a deferred reply's placeholder, and lets others' heavy work go first."""
        await self.end_heavy_turn()
        if self.interaction.response.is_done():
            with suppress(*DISCORD_FAILURES):
                await self.interaction.edit_original_response(content=line)

    async def edit_elsewhere(self, channel_id: int, message_id: int, reply: Reply) -> None:
        """Edits an earlier message. Unlike a reply, this needs permissions in its channel."""
        reply = await self.finisher.finish(reply, self.actor.server_id, self.turn)
        channel = self.interaction.client.get_partial_messageable(channel_id)
        await channel.get_partial_message(message_id).edit(**reply.as_edit())

    async def _run_heavy(self, work: Callable[[], T]) -> T:
        """Waits for the heavy turn, and keeps it, so that no large result waits in a queue."""
        await self._count(admission.count_costly)
        if not self._heavy_turn:
            turn = AsyncExitStack()
            await turn.enter_async_context(self.workers.heavy.turns.take(self.turn))
            self._heavy_turn = turn
        return await self.workers.heavy.run(work)

    async def _count(self, count: Service[[], None]) -> None:
        """Counts the request against a rate limit, unless it has been counted against one."""
        if not self._is_counted:
            self._is_counted = True
            await self.write(count)
